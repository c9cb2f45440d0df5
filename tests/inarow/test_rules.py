import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.inarow import rules, tactics
from ai.inarow.board import CONNECT_FOUR, TIC_TAC_TOE, Board, members
from ai.inarow.network import MOST_ACTIVE
from ai.inarow.search import inputs
from ai.inarow.search.solving import openings
from ai.inarow.truth import ILLEGAL, solved_positions
from ai.lab.errors import UserError
from tests.inarow.games import boards, both_games, plain
from tests.reference import inarow as slow

seeds = st.integers(0, 2**32)


def random_game(variant, seed):
    """Half of the games put off winning, so that boards fill up."""
    rng, position, moves = np.random.default_rng(seed), slow.Position.after(variant.id), []
    while position.legal:
        quiet = [move for move in position.legal if seed % 2 and move not in position.wins]
        moves.append(int(rng.choice(quiet or position.legal)))
        position = position.play(moves[-1])
    return Board.of(variant, moves)


@both_games
@given(seed=seeds)
def test_a_game_follows_the_plain_rules(variant, seed):
    game = random_game(variant, seed)
    for board in game.history():
        position = plain(board)
        assert board.position == position.bits
        assert board.legal == position.legal
        assert board.winner == (1 - board.mover if position.is_lost else None)
        assert [*map(board.cell_of, board.legal)] == [*map(position.landing, board.legal)]
        assert rules.mirrored(variant.rules, board.position) == position.mirrored().bits
    assert position.held(-1) >= set(game.winning_line)
    assert len(game.winning_line) == variant.rules.run * position.is_lost
    assert Board.read(variant, str(game)) == game


@both_games
def test_tactics_see_one_move_ahead(variant):
    for board in (b for seed in range(8) for b in random_game(variant, seed).history()[:-1]):
        position, where = plain(board), (variant.rules, board.position)
        wins, safe = (
            members(tactics.actions_of(variant.rules, cells))
            for cells in (tactics.winning_cells(*where), tactics.safe_cells(*where))
        )
        assert wins == position.wins
        assert wins or safe == [move for move in position.legal if not position.play(move).wins]


@both_games
def test_no_two_positions_share_a_key(variant):
    games = (board for seed in range(20) for board in random_game(variant, seed).history())
    positions = {board.position for board in (*games, *openings(variant, 4))}
    keys = {rules.key_of(variant.rules, position) for position in positions}
    assert len(keys) == len(positions)
    assert 1 <= min(keys) < max(keys) <= 2**49


@both_games
def test_a_position_is_traced_back_to_moves(variant):
    for board in random_game(variant, 1).history():
        traced = Board.at(variant, board.position).traced()
        assert Board.of(variant, traced.moves).position == board.position


@pytest.mark.parametrize(
    ("variant", "text", "words"),
    [
        (TIC_TAC_TOE, "55", "Square 5 is taken"),
        (TIC_TAC_TOE, "0", "no square 0"),
        (TIC_TAC_TOE, "142536", "The game is over"),
        (CONNECT_FOUR, "8", "no column 8"),
        (CONNECT_FOUR, "4444444", "Column 4 is full"),
        (CONNECT_FOUR, "4²", "not a position"),
    ],
)
def test_a_bad_position_is_explained(variant, text, words):
    with pytest.raises(UserError, match=words):
        Board.read(variant, text)


def test_tic_tac_toes_truth_equals_brute_force():
    solved = solved_positions(TIC_TAC_TOE)
    assert len(solved) == 4520
    assert solved.random_mistakes == pytest.approx(0.420, abs=5e-4)
    for (mine, theirs), results in zip(solved.positions.tolist(), solved.results, strict=True):
        cells = tuple((mine >> cell & 1) - (theirs >> cell & 1) for cell in range(9))
        position = slow.Position(TIC_TAC_TOE.id, cells)
        expected = [ILLEGAL if cells[m] else -slow.solve(position.play(m)) for m in range(9)]
        assert results.tolist() == expected


@both_games
def test_each_pattern_on_each_line_has_an_input_of_its_own(variant):
    """An input is on in just the positions that have its pattern."""
    bias, by_input, by_fact = inputs.input_count(variant, True), {}, {}
    for number, board in enumerate(boards(variant, 60, 0, variant.rules.cells - 4)):
        active, position = np.zeros(MOST_ACTIVE, np.uint16), plain(board)
        *on, last = active[: inputs.encode(variant.rules, board.position, bias, active)].tolist()
        assert last == bias > max(on, default=0)
        facts = [(cell, side) for cell, side in enumerate(board.owners) if side is not None]
        facts += ["the second is to move"] * board.mover
        playable = {position.landing(move) for move in position.legal}
        for line in slow.lines_of(variant.id):
            if len({board.owners[cell] for cell in line} - {None}) == 1:
                facts.append(tuple((c, board.owners[c], c in playable) for c in sorted(line)))
        for places, keys in ((by_input, on), (by_fact, facts)):
            for key in keys:
                places.setdefault(key, []).append(number)
    assert sorted(by_input.values()) == sorted(by_fact.values())
