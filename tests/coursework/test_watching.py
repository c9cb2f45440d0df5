"""A student's function in the training loop."""

import json
import zipfile

import numpy as np
import pytest

from ai import catalog, notebook
from ai.coursework.exercises import code
from ai.coursework.exercises.signatures import SIGNATURES
from ai.coursework.exercises.watching import Difference, Reference, compare
from ai.inarow.board import TIC_TAC_TOE, Board
from ai.inarow.search.minimax import Minimax
from ai.inarow.search.own_minimax import first_difference, search_with
from ai.inarow.search.stepping import MinimaxSearch
from ai.lab.arrays import same
from ai.lab.code import LOADED, REFERENCE
from ai.lab.errors import UserError
from ai.lab.run import Run
from tests.coursework.students import LEARNERS, write

pytestmark = pytest.mark.usefixtures("no_code_left")


def trained(name, rounds, path="", **changes):
    learner = catalog.learner(name)
    preset, changes = code.with_code(catalog.homework_of(learner), "", {"code": path, **changes})
    run = Run.begin(learner, preset, changes=changes)
    list(run.train(rounds))
    return run


def verdict(run):
    *_, found = compare(catalog.homework_of(run.learner).exercise, run, Reference(run))
    return found


@pytest.mark.parametrize(
    ("name", "rounds"),
    [("sevens", 20), ("imitation", 300), ("q-table", 300), ("policy-gradient", 50)],
)
def test_the_reference_in_the_loop_learns_what_the_kernel_does(name, rounds):
    plain = trained(name, rounds, REFERENCE)
    kernel = Run.begin(plain.learner, plain.preset, plain.settings.changed({"code": ""}))
    list(kernel.train(rounds))
    packs = [run.learner.pack(run.state) for run in (plain, kernel)]
    assert not same(packs[0], plain.learner.pack(plain.state_at(0)))
    for key in packs[0]:
        np.testing.assert_allclose(packs[0][key], packs[1][key], atol=1e-5)


def test_a_students_rule_sees_a_pattern_that_is_on_twice_as_2():
    plain = trained("sevens", 5, REFERENCE, inputs="patterns")
    kernel = Run.begin(plain.learner, plain.preset, plain.settings.changed({"code": ""}))
    np.testing.assert_allclose(
        plain.state.network.weights, kernel.seek(5).state.network.weights, atol=1e-5
    )


def test_the_reference_in_the_search_plays_the_kernels_games():
    plain = trained("alphazero", 2, REFERENCE, tactics=False)
    kernel = Run.begin(plain.learner, plain.preset, plain.settings.changed({"code": ""}))
    assert plain.seek(2).record.boards == kernel.seek(2).record.boards


@pytest.mark.parametrize("name", LEARNERS)
def test_a_right_answer_gives_the_references_run_and_a_wrong_one_parts_from_it(name, tmp_path):
    exercise, rounds = LEARNERS[name]
    right = trained(name, rounds, write(tmp_path, exercise))
    assert verdict(right).startswith("No difference")
    found = verdict(trained(name, rounds, write(tmp_path, exercise, is_right=False)))
    assert isinstance(found, Difference) and "the reference gives" in found.words


def test_a_tie_is_called_one(tmp_path):
    path = write(tmp_path, "gini")
    path.write_text(
        path.read_text().replace("9), f, value", "9), -f, f, value").replace("[1:]", "[2:]")
    )
    assert verdict(trained("battleship", 2, path)).words.endswith("both are right.")
    assert "tie" not in verdict(trained("battleship", 1, write(tmp_path, "gini", False))).words


def test_the_first_difference_is_the_very_call(tmp_path):
    path = write(tmp_path, "q-learning")
    path.write_text(path.read_text().replace("    return q +", "    return (q > 0.6) / 8 + q +"))
    run = trained("q-table", 400, path)
    found = verdict(run)
    assert run.seek(found.round).record.updates["estimate"][found.call] > 0.6
    earlier = [run.seek(round_).record.updates["estimate"] for round_ in range(1, found.round)]
    assert found.round > 1 and np.concatenate(earlier).max() <= 0.6


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "raised ZeroDivisionError at line 4"),
        ("z = np.log(-x - 1)\n    return z, trace", "returned NaN at line 4"),
        ("return weights[1:], trace", r"shape \(108,\) for weights at line 4"),
        ("weights += 1", "returned nothing at line 4"),
        ("while True: pass", "took more than 0.2 s at line 4"),
    ],
)
def test_a_fault_names_the_students_line(body, message, tmp_path, monkeypatch):
    monkeypatch.setattr(code, "SECONDS", 0.2)
    path = tmp_path / "td.py"
    path.write_text(f"import numpy as np\n\ndef td_update(weights, trace, x, *_):\n    {body}\n")
    with pytest.raises(UserError, match=message):
        trained("sevens", 1, path)


@pytest.mark.parametrize("calls", [0, 400])
def test_the_command_keeps_what_was_learned_before_a_fault(calls, tmp_path, glassbox):
    path = write(tmp_path, "q-learning")
    name = SIGNATURES["q-learning"].function
    fault = (
        f"right, left = {name}, [*range({calls})]\n{name} = lambda *a: (left.pop(), right(*a))[1]"
    )
    path.write_text(f"{path.read_text()}\n{fault}\n")
    result = glassbox("train q-table --code mine.py --out run.glassbox")
    assert result.status == 1 and "IndexError" in result.err
    assert (tmp_path / "run.glassbox").exists() == bool(calls)
    if calls:
        rounds = notebook.load(tmp_path / "run.glassbox").rounds
        assert rounds > 10 and f"Trained to game {rounds} and saved" in result.err


def test_a_run_keeps_the_file_as_it_was(tmp_path):
    run = trained("q-table", 60, write(tmp_path, "q-learning"))
    write(tmp_path, "q-learning", is_right=False)
    LOADED[run.code].rest()
    run.seek(59), run.seek(60)
    assert not run.drifted


def test_a_saved_run_holds_no_code_and_goes_on_only_with_its_file(tmp_path, glassbox):
    path, out = write(tmp_path, "q-learning", is_right=False), tmp_path / "run.glassbox"
    path.write_text(path.read_text() + "open('ran', 'w').close()\n")
    said = glassbox("train q-table --code mine.py --rounds 200 --out run.glassbox").out
    assert "The first difference is in game" in said
    with zipfile.ZipFile(out) as archive:
        assert not any(b"def " in archive.read(name) for name in archive.namelist())
    LOADED.clear()
    (tmp_path / "ran").unlink()
    parked = notebook.load(out)
    stored = [state.round for state in parked.checkpoints.all()]
    parked.park()
    assert [state.round for state in parked.checkpoints.all()] == stored and len(stored) > 2
    assert notebook.score("tic-tac-toe", out, 10).samples == 10
    with pytest.raises(UserError, match="a saved run holds no code"):
        list(notebook.load(out).train(201))
    assert not (tmp_path / "ran").exists()
    more = "--resume run.glassbox --rounds 300 --out run.glassbox --json"
    assert json.loads(glassbox(f"train q-table --code mine.py {more}").out)["rounds"] == 300
    assert len(notebook.load(out).chapters) == 1


def test_a_variant_can_be_swept_against_the_reference(tmp_path):
    path = tmp_path / "roulette.py"
    path.write_text(
        "def select(won, rng):\n"
        "    fitness = won.sum(axis=1) + 1\n"
        "    return rng.choice(len(won), p=fitness / fitness.sum())\n"
    )
    rows = notebook.sweep("memory", seeds=2, rounds=2, code=["reference", path])
    assert [row["code"].split()[0] for row in rows] == 2 * ["reference"] + 2 * ["roulette.py"]


def test_settings_that_the_function_cannot_serve_are_refused(tmp_path):
    with pytest.raises(UserError, match="needs rule = traces"):
        notebook.train("sevens", "classic", code=write(tmp_path, "td"))
    with pytest.raises(UserError, match="has no exercise"):
        notebook.train("dqn", code=write(tmp_path, "td"))


def test_a_students_alphabeta_makes_the_kernels_tree(tmp_path):
    board = Board.read(TIC_TAC_TOE, "15")
    right, wrong = (
        search_with(LOADED[code.load("alpha-beta", write(tmp_path, "alpha-beta", each))], board, 4)
        for each in (True, False)
    )
    kernel = MinimaxSearch(board, Minimax(4, True, False, False))
    assert right.nodes[1:].tolist() == kernel.nodes[1:].tolist()
    assert (right.action, right.value) == (kernel.action, kernel.value)
    assert first_difference(right) is None
    assert "and the reference does not" in first_difference(wrong)[1]
