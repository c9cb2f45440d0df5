"""What AlphaZero's Train view shows at one place in a game."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.inarow.alphazero.record import GameRecord
from ai.inarow.board import Board
from ai.inarow.explain import Weight
from ai.inarow.players import Meaning, streams
from ai.inarow.search.mcts import verdict
from ai.inarow.search.stepping import TreeSearch
from ai.lab.numerals import signed
from ai.lab.words import counted
from desktop.inarow import tasks
from desktop.inarow.alphazero.events import Event, Kind, events_of
from desktop.inarow.board import BoardScene
from desktop.inarow.network.chain import UPDATE
from desktop.inarow.network.diagram import NetworkScene
from desktop.inarow.network.frames import network_scene, staged
from desktop.inarow.network.stories import Story
from desktop.inarow.search.mcts_tree import TreeScene
from desktop.inarow.search.simulation import simulating, standing
from desktop.inarow.step import Step
from desktop.inarow.words import tell_tried


class Frame(NamedTuple):
    board: BoardScene
    middle: TreeScene | NetworkScene | GameRecord
    step: Step
    sentence: str


def updates_done(record: GameRecord, event: Event) -> int:
    if event.kind is Kind.UPDATE:
        return event.number + (event.stage == UPDATE)
    return len(record.drawn) * (event.kind is Kind.SUMMARY)


@lru_cache(maxsize=4)
def frame_of(
    record: GameRecord,
    cursor: int,
    opened: tuple[int, ...],
    weight: Weight | None,
    tried: Board | None,
) -> Frame:
    event = events_of(record)[cursor]
    if tried:
        return _tried(record, event, tried, opened)
    if event.kind is Kind.UPDATE:
        return _update(record, event, cursor, weight)
    if event.kind is Kind.EXAMPLES:
        return _examples(record)
    search, move = record.search(event.move), record.moves[event.move]
    if event.kind is Kind.SIMULATION:
        return Frame(
            *simulating(search, event.number + 1, event.stage, opened, cursor - event.stage)
        )
    if event.kind is Kind.START:
        opening = f" after {counted(record.opening, 'random move')}" * bool(record.opening)
        noise = ", with some noise" * bool(record.settings.noise)
        sentence = (
            f"A game of self-play begins{opening}. The grey "
            f"prior is the network's first idea{noise}. "
            "Press Step to search."
        )
        return Frame(*standing(search, search.tree(0), opened, sentence))
    count, action = int(move["simulations"]), int(move["action"])
    frame = Frame(*standing(search, search.tree(count), opened, ""))
    if event.kind is Kind.SUMMARY:
        first = (
            "Here is that game's first search: it learns the gap between prior and visits."
            if count
            else "Its first position was settled by the tactics, with no search."
        )
        sentence = (
            f"{_result(record)}, and {counted(len(record.drawn), 'update')} followed. {first}"
        )
    else:
        how = "the most visited" if move["is_best"] else "drawn by its visits, to explore"
        why = (
            f"After {counted(count, 'simulation')}"
            if count
            else "The tactics leave nothing to search, so"
        )
        sentence = (
            f"{why} {search.board.side} plays {record.variant.place} "
            f"{action + 1}{f', {how}' * bool(count)}."
        )
    if opened:
        return frame._replace(sentence=sentence)
    step, names = frame.step, [row[0] for row in frame.step.rows]
    if (name := str(action + 1)) in names:  # Violet is for the move, not for the next selection.
        step = step._replace(now=names.index(name), caption="the move played")
    return Frame(replace(frame.board, action=action), frame.middle, step, sentence)


def _result(record: GameRecord) -> str:
    winner = record.boards[-1].winner
    return (
        "The game was drawn"
        if winner is None
        else f"{record.variant.sides[winner].capitalize()} won"
    )


def _tried(record: GameRecord, event: Event, board: Board, opened: tuple[int, ...]) -> Frame:
    settings, model = record.settings, record.model_at(updates_done(record, event))
    search = TreeSearch(
        board,
        settings.self_play.search._replace(noise=0.0),
        model,
        streams(0, np.zeros(1, np.int64)),
    )
    tree = search.tree(settings.simulations)
    frame = Frame(*standing(search, tree, opened, ""))
    scene, sentence = tell_tried(standing(search, tree, (), "").board, verdict(tree)[0])
    return frame._replace(board=frame.board if opened else scene, sentence=sentence)


def _examples(record: GameRecord) -> Frame:
    rows = [
        ("random moves, not learned from", str(record.opening)),
        ("new examples", str(len(record.examples))),
        ("examples so far", f"{record.count:,}"),
        ("updates that follow", str(len(record.drawn))),
    ]
    note = (
        "Each update draws one of the newer half of all examples, and mirrors it half of the time."
    )
    sentence = (
        f"{_result(record)}. Each position that was searched "
        "becomes an example, and joins the replay buffer."
    )
    return Frame(
        BoardScene(record.boards[-1]),
        record,
        Step("search → examples → updates", rows, note, now=1),
        sentence,
    )


def _update(record: GameRecord, event: Event, cursor: int, weight: Weight | None) -> Frame:
    update, (board, shares, target) = (
        record.update(event.number),
        record.drawn_example(event.number),
    )
    weight = weight if weight and weight.is_in(update.before) else update.largest_change()
    prior, deltas, v = update.scores(is_policy=True), update.deltas[-1], update.value(after=False)
    rows = [
        (str(a + 1), f"{p:.3f}", f"{shares[a]:.3f}", signed(deltas[a] + 0.0, 3))
        for a, p in prior.items()
    ]
    rows.append(("value", signed(v, 3), signed(target + 0.0, 3), signed(deltas[-1] + 0.0, 3)))
    header = (record.variant.place, "network", "target", "δ")
    visits = {action: float(shares[action]) for action in prior}
    story = Story(
        Step(
            "target = what search found",
            [row[:3] for row in rows],
            "The prior's target is the share of the visits.",
            header[:3],
        ),
        Step(
            "δ = target − network",
            rows,
            "The value's δ is also scaled by tanh′ = 1 − v².",
            header,
            task=tasks.value_error(target, v, float(deltas[-1])),
        ),
        (
            (
                f"Update {event.number + 1} draws an example from the "
                "replay buffer. Its targets came from a search."
            ),
            (
                f"The network said {signed(v)}, and the target is {signed(target + 0.0)}. "
                "Its prior is pulled toward the visits."
            ),
        ),
        BoardScene(board, "an example", prior, Meaning.PROBABILITY, visits, "visits"),
    )
    network = network_scene(
        update, event.stage, weight, Meaning.PROBABILITY, update.value(event.stage == UPDATE)
    )
    return Frame(*staged(story, network, Meaning.PROBABILITY, cursor - event.stage))
