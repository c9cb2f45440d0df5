"""What a small network's Train view shows at one place in a round."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from ai.inarow.board import Board
from ai.inarow.explain import Update, Weight, forward_pass
from ai.inarow.learners.neural import NetworkLearner
from ai.inarow.learners.record import NetworkRound
from ai.inarow.players import Meaning
from ai.lab.arrays import Array
from ai.lab.numerals import signed
from desktop.inarow.board import BoardScene, shown
from desktop.inarow.events import events_of
from desktop.inarow.network import chain
from desktop.inarow.network.chain import BACKWARD, ERROR, FORWARD, STAGES, TARGET, UPDATE
from desktop.inarow.network.diagram import NetworkScene
from desktop.inarow.network.stories import STORIES, Story
from desktop.inarow.step import Stages, Step
from desktop.inarow.words import tell_move, tell_tried


class Frame(NamedTuple):
    board: BoardScene
    network: NetworkScene
    step: Step
    sentence: str


def network_scene(
    update: Update, stage: int, weight: Weight, meaning: Meaning, value: float | None
) -> NetworkScene:
    """`value` is that of the output after the actions', if the network has one in use."""
    actions = update.board.variant.rules.actions
    scores = update.scores(meaning is not Meaning.VALUE, stage == UPDATE)
    outputs = {action: (score, shown(score, meaning)) for action, score in scores.items()}
    if value is not None:
        outputs[actions] = (value, signed(value))
    name = "Q of each move" if meaning is Meaning.VALUE else "probabilities"
    if stage in (ERROR, BACKWARD):
        deltas: Array = update.deltas[-1]
        outputs, name = (
            {
                unit: (deltas[unit], f"δ {signed(deltas[unit])}" if deltas[unit] else "δ 0")
                for unit in outputs
            },
            "errors",
        )
    return NetworkScene(update, stage, weight, outputs, name)


def staged(story: Story, network: NetworkScene, meaning: Meaning, first: int) -> Frame:
    """One stage of an update, whose first stage is at the cursor `first`."""
    update, stage, weight, board = network.update, network.stage, network.weight, story.board
    if stage in (TARGET, ERROR):
        step, sentence = story[stage - TARGET], story.sentences[stage - TARGET]
        assert isinstance(step, Step)
    else:
        make = {FORWARD: chain.forward, BACKWARD: chain.backward, UPDATE: chain.descent}[stage]
        step, sentence = make(update, weight), chain.tell(update, weight, stage)
    if stage == FORWARD:
        board = replace(board, marks={})
    if stage == UPDATE:
        after = update.scores(meaning is not Meaning.VALUE, after=True)
        board = replace(board, scores=after, others=board.scores, others_name="before", marks={})
    return Frame(board, network, step._replace(stages=Stages(STAGES, stage, first)), sentence)


@lru_cache(maxsize=8)
def frame_of(
    learner: NetworkLearner[Any, Any],
    record: NetworkRound,
    settings: Any,
    cursor: int,
    weight: Weight | None,
    tried: Board | None,
) -> Frame:
    (moves, number, stage), meaning = events_of(record, len(STAGES))[cursor], learner.meaning
    if tried or stage is None:
        board = tried or (
            record.boards[max(moves - 1, 0)] if len(record.moves) else record.board_of(0)
        )
        update = forward_pass(board, record.network_at(number + (stage == UPDATE)))
    else:
        update = record.update(number)
    weight = weight if weight and weight.is_in(update.before) else update.largest_change()
    scores, is_after = update.scores(meaning is not Meaning.VALUE), stage == UPDATE and not tried
    outputs = update.outputs_after if is_after else update.values[-1]
    value = float(outputs[-1]) if getattr(settings, "baseline", False) else None
    scene = BoardScene(
        update.board, "its Q values" if meaning is Meaning.VALUE else "its policy", scores, meaning
    )
    if not tried and stage is not None:
        story = STORIES[learner.name](record, number, update, scene, settings)
        return staged(
            story, network_scene(update, stage, weight, meaning, value), meaning, cursor - stage
        )
    if tried:
        scene, sentence = tell_tried(scene)
    elif len(record.moves):
        scene, sentence = tell_move(scene, record, moves, is_drawn=meaning is not Meaning.VALUE)
    else:
        sentence = (
            "An example is drawn from the training set. "
            "Press Step to follow one update of the network."
        )
    return Frame(
        scene,
        network_scene(update, FORWARD, weight, meaning, value),
        chain.forward(update, weight),
        sentence,
    )
