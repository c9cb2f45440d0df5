"""Where each small learner's error comes from: the Target and Error stages."""

from dataclasses import replace
from typing import Any, NamedTuple

from ai.inarow.coach import RESULTS
from ai.inarow.explain import Update
from ai.inarow.learners.record import NetworkRound
from ai.inarow.truth import solved_positions
from ai.lab.numerals import signed
from desktop.inarow import tasks
from desktop.inarow.board import BoardScene, Transition
from desktop.inarow.step import Step


class Story(NamedTuple):
    """The two stages, a sentence for each, and the board with what they add to it."""

    target: Step
    error: Step
    sentences: tuple[str, str]
    board: BoardScene


def imitation(
    record: NetworkRound, number: int, update: Update, board: BoardScene, settings: Any
) -> Story:
    solved, source = solved_positions(record.variant), record.updates[number]["source"]
    shares = solved.good_shares[source]
    good, deltas = [action for action in board.scores if shares[action]], update.deltas[-1]
    rows = [
        (str(a + 1), f"{p:.3f}", f"{shares[a]:.3f}", signed(deltas[a], 3))
        for a, p in board.scores.items()
    ]
    note = "The target gives an equal share to each move that the solver finds is no mistake."
    target = Step(
        "target = the solver's moves", [row[:3] for row in rows], note, ("square", "p", "target")
    )
    note = "p is the softmax of the outputs. The loss is the cross-entropy, −Σ target · log p."
    worst = max(board.scores, key=lambda action: abs(deltas[action]))
    task = tasks.difference(
        f"δ of square {worst + 1}",
        "δ = target − p",
        ("target", float(shares[worst])),
        ("p: the policy's probability", board.scores[worst]),
    )
    error = Step(task.rule, rows, note, ("square", "p", "target", "δ"), task=task)
    names, chance = (
        ", ".join(str(action + 1) for action in good),
        sum(board.scores[a] for a in good),
    )
    sentences = (
        (
            "This is supervised learning: the solver gives the "
            f"answer. Its good moves here are {names}."
        ),
        (
            f"The network gives the good moves {chance:.0%} between them. "
            "Each output's error is its target less its probability."
        ),
    )
    marks = dict.fromkeys(good, "★ good" if board.board.variant.is_small else "★")
    if len(good) == len(board.scores):
        result, marks = RESULTS[int(solved.results[source, good[0]])], {}
        sentences = (
            "This is supervised learning: the solver gives the answer. "
            f"Here every move leads to {result}, so none is a mistake.",
            "All moves have the same target. "
            "Each output's error is its target less its probability.",
        )
    return Story(target, error, sentences, replace(board, marks=marks))


def q_target(record: Any, number: int, gamma: float, source: str) -> tuple[Step, str]:
    """The same for a table and for DQN. `source` is where the next position's values come from."""
    reward, best = record.backup(number, gamma)
    target = float(record.updates[number]["target"])
    rows = [("r: the reward", signed(reward, 0) if reward else "0")]
    if best is None:
        note = "The game ends here, so there is nothing more to come."
        sentence = (
            f"This move {'wins' if reward else 'draws'} the game, "
            f"so its target is simply the reward, {reward:.0f}."
        )
        if not record.board_of(number).then(int(record.updates[number]["action"])).is_over:
            note = sentence = "With γ = 0, only the reward counts."
    else:
        rows += [
            ("γ: the discount", f"{gamma:g}"),
            ("max Q: the opponent's best reply", signed(best, 3)),
        ]
        note = (
            "The next position is the opponent's, so its value "
            f"has a minus sign. It comes from {source}."
        )
        sentence = (
            f"The opponent's best reply is worth {signed(best)} to them, "
            f"so the target for this move is {signed(target + 0.0)}."
        )
    replies = [] if best is None else [(rows[-1][0], float(best))]
    task = tasks.q_target(reward, replies, gamma, target)
    return Step(
        "target = r − γ · max Q(next)",
        [*rows, ("target", signed(target + 0.0, 3))],
        note,
        now=-1,
        task=task,
    ), sentence


def q_error(record: Any, number: int) -> tuple[Step, str]:
    q, target = (float(record.updates[number][key]) + 0.0 for key in ("estimate", "target"))
    rows = [
        ("target", signed(target, 3)),
        ("Q: its estimate", signed(q, 3)),
        ("δ: the TD error", signed(target - q, 3)),
    ]
    note = "Only the move that was made has an error. Nothing new is known about the others."
    verdict = "just as" if target == q else "better than" if target > q else "worse than"
    task = tasks.difference("the TD error δ", "δ = target − Q", ("target", target), (rows[1][0], q))
    return Step(
        task.rule, rows, note, now=-1, task=task
    ), f"The move turns out {verdict} expected: its TD error is {signed(target - q, 3)}."


def dqn(
    record: NetworkRound, number: int, update: Update, board: BoardScene, settings: Any
) -> Story:
    row, source = (
        record.updates[number],
        "the target network" if settings.target_network else "the network itself",
    )
    (target, first), (error, second) = (
        q_target(record, number, settings.gamma, source),
        q_error(record, number),
    )
    action, age = int(row["action"]), int(row["source"])
    title = f"From the replay buffer: {age:,} moves ago" if age else "The move just made"
    words = f"reward {record.backup(number, settings.gamma)[0]:.0f}"
    return Story(
        target,
        error,
        (first, second),
        replace(board, action=action, transition=Transition(title, action, words)),
    )


def policy_gradient(
    record: NetworkRound, number: int, update: Update, board: BoardScene, settings: Any
) -> Story:
    row, place = record.updates[number], record.variant.place
    action, result, v = int(row["action"]), float(row["target"]) + 0.0, float(row["estimate"])
    side, outcome = board.board.side, {1: "won", 0: "drew", -1: "lost"}[round(result)]
    rows = [
        (f"G: the return, as {side} {outcome}", signed(result, 0) if result else "0"),
        ("v: the baseline" if settings.baseline else "v: the baseline is off", signed(v, 3)),
        ("A: the advantage", signed(result - v, 3)),
    ]
    note = "The baseline is the result that the network expected here. It learns too, toward G."
    target = Step(
        "A = G − v",
        rows,
        note
        if settings.baseline
        else "With no baseline, every move of a won game is praised alike.",
        now=-1,
        task=tasks.difference(
            "the advantage A", "A = G − v", (rows[0][0], result), (rows[1][0], v)
        ),
    )
    deltas = update.deltas[-1]
    table = [
        (str(a + 1), f"{p:.3f}", str(int(a == action)), signed(deltas[a] + 0.0, 3))
        for a, p in board.scores.items()
    ]
    note = "That is A times the gradient of log π." + " δ also holds the entropy bonus." * bool(
        settings.entropy
    )
    error = Step(
        "δ = A · (taken − π)",
        table,
        note,
        (place, "π", "taken", "δ"),
        list(board.scores).index(action),
        task=tasks.policy_error(
            f"{place} {action + 1}",
            result - v,
            board.scores[action],
            float(deltas[action]),
            bool(settings.entropy),
        ),
    )
    way = "likelier" if result > v else "less likely" if result < v else "no likelier"
    sentences = (
        (
            f"In this game {side} {outcome}, and the baseline expected "
            f"{signed(v)}. The advantage is {signed(result - v)}."
        ),
        (
            f"So the policy should make {place} {action + 1} {way} in this "
            "position. The other moves make up the difference."
        ),
    )
    words = f"return {result:.0f}".replace("-", "−")
    return Story(
        target,
        error,
        sentences,
        replace(
            board,
            action=action,
            transition=Transition(f"Move {row['source'] + 1} of this game", action, words),
        ),
    )


STORIES = {"imitation": imitation, "dqn": dqn, "policy-gradient": policy_gradient}
