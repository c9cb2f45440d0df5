"""Sentences that several of the Train views say."""

from dataclasses import replace

from ai.inarow.coach import good_moves
from ai.inarow.learners.record import Round
from desktop.inarow.board import BoardScene, shown


def tell_move(
    scene: BoardScene, record: Round, moves: int, is_drawn: bool
) -> tuple[BoardScene, str]:
    """The choice of a game's move, counted from 1."""
    if not moves:
        return scene, "A game of self-play begins: the learner takes both sides. Press Step."
    action, is_random = record.moves[moves - 1].tolist()
    score = shown(scene.scores[action], scene.meaning)
    why = (
        f"which its policy gives {score}" if is_drawn else f"whose value of {score} is the highest"
    )
    how = "at random, to explore" if is_random else why
    sentence = (
        f"{scene.board.side.capitalize()} plays {scene.board.variant.place} {action + 1}, {how}."
    )
    return replace(scene, action=action), sentence


def tell_tried(scene: BoardScene, action: int | None = None) -> tuple[BoardScene, str]:
    """A position that the user has picked. By default the learner takes its highest score."""
    board, good = scene.board, good_moves(scene.board)
    action = max(scene.scores, key=scene.scores.__getitem__) if action is None else action
    verdict = (
        "" if not good else ", which is a good move" if action in good else ", which is a mistake"
    )
    sentence = (
        f"Here it would play {board.variant.place} {action + 1}{verdict}. "
        "Click the board to try other positions."
    )
    marks = dict.fromkeys(good, "★ good" if board.variant.is_small else "★")
    return replace(scene, action=action, marks=marks), sentence
