import pytest

from ai.inarow.loading import load
from ai.lessons import lesson as lessons
from desktop.lessons.staging import capture
from tests.desktop.driving import click, click_spot, press, settle, spots, type_number
from tests.desktop.test_board_train import method, number

GAMES = ["tic-tac-toe", "connect-four"]


def seek(view, cursor):
    view.playback.seek(cursor)
    settle()


@pytest.mark.parametrize("game", GAMES)
def test_each_switch_of_minimax_saves_nodes_and_keeps_the_value(window, game):
    view = method(window, "minimax", game)
    click(view.clear)
    type_number(view.reach, "5")
    click(view.transport.sizes.buttons["all"])
    press(window, "Right")
    counts, values = [len(view.search.nodes)], {view.search.value}
    for switch in view.switches.values():
        click(switch)
        counts.append(len(view.search.nodes))
        values.add(view.search.value)
        assert f"After {counts[-1]:,} nodes" in view.sentence.text()
    assert counts == view.search.savings == sorted(set(counts), reverse=True) and len(values) == 1
    assert view.search.action == load(view.root.variant, "minimax").move(view.root)[0]


def test_stepping_through_alpha_beta_meets_every_node_and_a_cut(window):
    view = method(window, "minimax")
    click(view.switches["alpha_beta"])
    seen, sentences = {view.tree.scene.node}, []
    for _ in range(view.playback.extent):
        view.transport.step(1)
        seen.add(view.tree.scene.node)
        sentences.append(view.sentence.text())
    assert len(seen) == len(view.search.nodes) and any("cut-off" in text for text in sentences)
    click_spot(view.tree, "Moves")
    assert len(view.board.scene.ghosts) == 1 and len(spots(view.tree, "Moves")) > 5


@pytest.mark.parametrize("game", GAMES)
def test_the_tree_that_is_drawn_is_the_players_own(window, game):
    view = method(window, "mcts", game)
    seek(view, 4 * 600)
    thinking = load(view.root.variant, "mcts").think(view.root)
    assert view.board.scene.scores == pytest.approx(thinking.scores)
    press(window, "Right")
    step = view.step.scene
    assert number(step.rows[step.now][-1]) == max(number(row[-1]) for row in step.rows)
    assert int(step.rows[step.now][0]) == view.board.scene.ghosts[0] + 1


def test_a_small_c_digs_deeper_and_any_node_opens(window):
    view = method(window, "mcts", "connect-four")
    seek(view, 10**6)
    assert "10,000 simulations" in view.sentence.text() and len(spots(view.tree)) < 600
    shares = []
    for c in ("0.3", "8"):
        type_number(view.c, c)
        shares.append(max(view.board.scene.scores.values()))
    assert shares[0] > 0.6 > 0.35 > shares[1]
    click_spot(view.tree, "Moves")
    assert (
        view.board.scene.board.pieces == view.root.pieces + len(view.opened) > view.root.pieces + 1
    )
    while view.opened:
        click_spot(view.tree, "Up one level")
    assert view.board.scene.board == view.root


def test_a_network_can_take_the_place_of_the_random_games(window):
    view = method(window, "mcts", "connect-four")
    for source in ("champion", "trained"):
        view.evaluator.pick(source)
        settle()
        seek(view, 5)
        assert "P" in view.step.scene.header and sum(
            view.board.scene.others.values()
        ) == pytest.approx(1)


@pytest.mark.parametrize("name", ["minimax", "mcts"])
def test_a_position_is_set_up_by_clicks_and_kept_in_a_lesson(window, name, tmp_path):
    view = method(window, name)
    click(view.clear)
    for square in "1425":
        click_spot(view.board, f"Square {square}")
    for square, complaint in (("1", "taken"), ("3", "ends the game")):
        click_spot(view.board, f"Square {square}")
        assert complaint in view.sentence.text() and str(view.root) == "1425"
    assert view.truth.found[2] == 1
    press(window, "Right", "Right", "Right")
    lessons.save(lessons.Lesson("Mine", [capture(window.tab, {})], {}), tmp_path / "a.lesson")
    said = view.sentence.text()
    click(view.take_back)
    method(window, "dqn")
    window.show_document(lessons.load(tmp_path / "a.lesson"))
    settle()
    assert window.tab.view is view and (str(view.root), view.sentence.text()) == ("1425", said)
