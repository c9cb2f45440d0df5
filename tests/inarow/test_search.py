import math
import tracemalloc
from itertools import product

import numpy as np
import pytest

from ai.inarow import coach
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE, Board, positions_of
from ai.inarow.loading import load
from ai.inarow.network import Pass
from ai.inarow.players import PUCT, UCT, SearchPlayer, streams
from ai.inarow.rules import Position
from ai.inarow.search import minimax, solving
from ai.inarow.search.mcts import UNPROVED
from ai.inarow.search.minimax import Minimax
from ai.inarow.search.model import evaluate
from ai.inarow.search.solver import Solver
from ai.inarow.search.solving import answer
from ai.inarow.search.stepping import MinimaxSearch, TreeSearch
from ai.inarow.truth import solved_positions
from ai.lab.rng import below
from ai.methods import mcts as plain_mcts
from ai.methods import minimax as plain_minimax
from tests.inarow.games import begin, boards, both_games, plain
from tests.reference.inarow import solve

NO_NODES = np.zeros(0, minimax.NODE)


def early_and_late(variant, count):
    cells = variant.rules.cells
    return [*boards(variant, count, 0, cells // 3), *boards(variant, count, cells // 2, cells - 3)]


def model_of(variant):
    return begin(variant, "alphazero", hidden=8, simulations=8).seek(60).state.model


class Counted:
    """A plain position that counts the nodes which a search makes from it."""

    def __init__(self, position, made):
        self.position, self.made = position, made
        made.append(position)

    def __getattr__(self, name):
        return getattr(self.position, name)

    def play(self, move):
        return Counted(self.position.play(move), self.made)


@both_games
def test_minimax_with_any_switches_equals_the_plain_form(variant):
    for board, depth in product(early_and_late(variant, 2), (1, 4)):
        position, whole, pruned = plain(board), [], []
        value = plain_minimax.minimax(Counted(position, whole), depth)
        assert plain_minimax.alphabeta(Counted(position, pruned), depth) == value
        counts = {}
        for switches in product((False, True), repeat=3):
            how = Minimax(depth, *switches)
            move, found, counts[switches] = minimax.search(
                variant.rules, how, board.position, NO_NODES
            )
            assert found == pytest.approx(value, abs=1e-6)
            assert -plain_minimax.alphabeta(position.play(move), depth - 1) == value
        assert counts[False, False, False] == len(whole)
        assert counts[True, False, False] == len(pruned)


def test_deep_minimax_gives_one_value_with_any_switches():
    for board in early_and_late(CONNECT_FOUR, 4):
        ways = (Minimax(6, *switches) for switches in product((False, True), repeat=3))
        found = (minimax.search(CONNECT_FOUR.rules, how, board.position, NO_NODES) for how in ways)
        assert len({value for _, value, _ in found}) == 1


def test_minimax_goes_on_from_one_slice_to_the_next():
    how = Minimax(9, False, False, False)
    _, value, count = minimax.search(TIC_TAC_TOE.rules, how, Position(0, 0), NO_NODES)
    assert (value, count) == (0, 549_946)
    assert count > minimax.SLICE


@both_games
def test_a_stepped_minimax_is_the_players_own(variant):
    player = load(variant, "minimax").tuned(depth=4)
    for board in early_and_late(variant, 1):
        search = MinimaxSearch(board, player.how)
        end, thinking = search.stops[-1], player.think(board)
        assert (search.action, search.value) == (thinking.action, thinking.value)
        assert thinking.value == max(thinking.scores.values())
        assert search.savings[-1] == search.count_at(end) == len(search.nodes)
        assert (search.node_at(0), search.node_at(end)) == (0, 0)
        for node, row in enumerate(search.nodes):
            position, visit = plain(search.board_of(node)), search.visit(node, end)
            gap = plain_minimax.alphabeta(position, 4 - row["depth"]) - visit.value
            assert abs(gap) < 1e-6 or np.sign(gap) == visit.bound
            if row["source"] == minimax.SEARCHED:
                tried = search.nodes["action"][search.children(node, end)].tolist()
                assert sorted(tried + search.cut_off(node, end)) == position.legal


def assert_same_tree(node, tree, index=0):
    row, legal = tree.nodes[index], node.position.legal
    assert (row["mine"], row["theirs"]) == node.position.bits
    assert row["visits"][legal].tolist() == node.visits.tolist()
    assert row["total"][legal] == pytest.approx(node.totals, abs=1e-4)
    for move, child in node.children.items():
        assert_same_tree(child, tree, row["child"][legal[move]])


@both_games
@pytest.mark.parametrize("search", [UCT, PUCT._replace(tactics=False)], ids=["uct", "puct"])
def test_tree_search_grows_the_plain_forms_tree(variant, search):
    model, rules = model_of(variant), variant.rules

    def play_out(position):
        """With the kernel's draws: any action, and another if that one is not legal."""
        prior, sign = np.zeros(len(position.legal)), 1
        while not position.is_over:
            if (move := below(stream, rules.actions)) in position.legal:
                position, sign = position.play(move), -sign
        return prior, sign * position.value

    def ask(position):
        prior, actions = np.zeros(9, np.float32), sum(1 << move for move in position.legal)
        room = Pass.blank(model.first_side)
        value, _ = evaluate(rules, model, Position(*position.bits), actions, room, prior)
        return prior[position.legal].astype(float), value

    judge, select = (play_out, plain_mcts.select_uct)
    if search.uses_network:
        judge, select = ask, plain_mcts.select_move
    for board in early_and_late(variant, 1):
        stream = streams(4, np.array([0]))
        tree = TreeSearch(board, search, model, stream.copy()).tree(100)
        root = plain_mcts.Node(plain(board), judge)
        for _ in range(100):
            plain_mcts.simulate(root, judge, select, search.c)
        assert_same_tree(root, tree)


@both_games
@pytest.mark.parametrize("search", [UCT, PUCT], ids=["uct", "puct"])
def test_a_stepped_tree_search_is_the_players_own(variant, search):
    player, board = SearchPlayer(variant, search, model_of(variant), 40), Board(variant).then(0)
    stepped = TreeSearch(board, search, player.model, streams(7, np.array([board.pieces])))
    visits = dict.fromkeys(board.legal, 0)
    for number in range(1, 41):
        simulation, at = stepped.simulation(number), board
        visits[simulation.path[0][1]] += 1
        for node, action in simulation.path:
            selection = stepped.selection(simulation.before, node)
            assert action == selection.action == max(selection.options, key=merit).action
            at = at.then(action)
        assert at.position == stepped.board_of(simulation.after, simulation.leaf).position
        if not search.uses_network:
            end = Board.of(variant, [*at.moves, *simulation.playout])
            assert end.is_over
            assert simulation.value == {at.mover: 1, None: 0}.get(end.winner, -1)
    counted = [option.action for option in stepped.selection(simulation.after, 0).options]
    total = sum(visits[action] for action in counted)
    expected = {action: visits[action] / total * (action in counted) for action in visits}
    assert player.think(board, 7).scores == pytest.approx(expected)


def merit(option):
    return np.float32(option.q) + np.float32(option.u)


@both_games
def test_what_tactics_prove_is_true(variant):
    model, proofs = model_of(variant), set()
    for board in boards(variant, 12, variant.rules.cells * 2 // 5, variant.rules.cells - 4):
        search = TreeSearch(board, PUCT, model, streams(0, np.array([0])))
        tree = search.tree(100)
        for index, node in enumerate(tree.nodes[: tree.counts[0]]):
            if node["proof"] != UNPROVED:
                proofs.add(int(node["proof"]))
                position = search.board_of(tree, index).position
                assert node["proof"] == answer(solving.solver_of(variant).value(position))
    assert proofs >= {-1, 1}


def test_a_search_of_many_positions_keeps_few_trees():
    player, count = load(TIC_TAC_TOE, "mcts").tuned(20_000), 40
    roots, luck = positions_of([Board.read(TIC_TAC_TOE, "1235467")] * count), np.arange(count)
    one = player.grow(roots[:1], streams(0, luck))[2].nodes.nbytes
    tracemalloc.start()
    player.choose(roots, streams(0, luck))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * one


@pytest.mark.parametrize("bits", [2, 16])
def test_the_solver_equals_brute_force_with_a_table_of_any_size(bits):
    solver, values = Solver(CONNECT_FOUR.rules, bits=bits), set()
    for board in boards(CONNECT_FOUR, 40, 31, 40):
        for each in (board, *map(board.then, board.legal)):
            values.add(value := answer(solver.value(each.position)))
            assert value == solve(plain(each))
    assert values == {-1, 0, 1}


def test_the_solver_knows_all_of_tic_tac_toe():
    solver, solved = Solver(TIC_TAC_TOE.rules), solved_positions(TIC_TAC_TOE)
    values = [answer(solver.value(Position(*each))) for each in solved.positions.tolist()]
    assert values == solved.results.max(axis=1).tolist()


def test_the_shipped_positions_agree_with_minimax_to_the_end():
    solved, rules = solved_positions(CONNECT_FOUR), CONNECT_FOUR.rules
    assert len(solved) == 1000
    for row in np.flatnonzero(solved.pieces >= 25)[:40]:
        board = Board.at(CONNECT_FOUR, solved.positions[row])
        found = answer(solving.results(board))
        assert found == {action: solved.results[row, action] for action in board.legal}
        move, value, _ = minimax.search(rules, Minimax(42), board.position, NO_NODES)
        assert value == found[move] == max(found.values())


def test_a_book_answers_at_once_what_took_many_slices():
    solver, position = Solver(CONNECT_FOUR.rules, bits=18), Board.read(CONNECT_FOUR, "444443333")
    *slices, value = solver.value(position.position)
    assert slices
    reader = Solver(CONNECT_FOUR.rules, solver.hardest(solving.BOOK_WORK), 18)
    assert [*reader.value(position.position)] == [value]


def test_the_perfect_player_makes_no_mistake_in_connect_four():
    perfect = load(CONNECT_FOUR, "perfect")
    for seed, board in enumerate(boards(CONNECT_FOUR, 15, 31, 38)):
        action, value = perfect.move(board, seed)
        assert value == solve(plain(board)) == -solve(plain(board.then(action)))


@pytest.mark.parametrize("side", [0, 1])
def test_the_way_to_beat_a_player_is_the_shortest_and_works(side):
    def shortest(player, board):
        if board.is_over:
            return board.pieces if board.winner == side else math.inf
        moves = board.legal if board.mover == side else [player.move(board, 5)[0]]
        return min(shortest(player, board.then(move)) for move in moves)

    start = Board(TIC_TAC_TOE)
    for player in (load(TIC_TAC_TOE, "random"), load(TIC_TAC_TOE, "mcts").tuned(8)):
        game = coach.way_to_beat(player, start, side, 5)
        assert (game.winner, game.pieces) == (side, shortest(player, start))
        for board, move in [*zip(game.history(), game.moves, strict=False)][1 - side :: 2]:
            assert player.think(board, 5).action == move
    for name in ("perfect", "champion"):
        assert coach.way_to_beat(load(TIC_TAC_TOE, name), start, side, 5) is None


def test_a_review_finds_the_moves_that_lost():
    game = Board.read(TIC_TAC_TOE, "5213")
    *_, truth = coach.truths(game.history())
    assert coach.mistakes(truth) == [coach.Mistake(1, 0, -1)]
    assert coach.good_moves(game.until(1)) == [0, 2, 6, 8]
