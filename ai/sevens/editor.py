"""Editing a position, within what could really happen."""

from ai.lab.errors import UserError
from ai.sevens.cards import DECK
from ai.sevens.history import spell
from ai.sevens.observation import PLAYING, Observation, Rival, legal_actions
from ai.sevens.rules import can_go_out, fitting


def toggle_card(view: Observation, card: int) -> Observation:
    """Move a card out of the hand to the shorter rival hand, or into it from the longer.

    No game led to the edited position, so it has no remembered gifts or stuck turns.
    """
    if view.table >> card & 1:
        raise UserError(f"{spell(card)} is on the table, so nobody can hold it.")
    hand, step = view.hand ^ 1 << card, 1 if view.hand >> card & 1 else -1
    sizes = [view.next.size, view.previous.size]
    sizes[step * sizes[1] < step * sizes[0]] += step
    edited = Observation(
        hand, view.table, view.giving, Rival(sizes[0], 0, 0), Rival(sizes[1], 0, 0), 0
    )

    if not hand or not all(sizes):
        raise UserError("That would empty a hand, and the game would be over.")
    if not legal_actions(edited):
        raise UserError(f"Without {spell(card)} nothing fits, so there would be no move to rank.")
    stuck = (0, *sizes)[view.giving]
    if stuck > (DECK & ~(hand | view.table | fitting(view.table))).bit_count():
        raise UserError("The seat that is stuck would have to hold a card that fits.")
    if view.giving == PLAYING and can_go_out(hand, view.table):
        raise UserError("That hand would go out at once, so there would be no move to rank.")
    return edited
