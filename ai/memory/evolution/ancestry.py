"""A network's line of descent, found by replaying its run backward a stretch at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.memory.evolution.learner import MEMORY, Birth, Generation, MemoryRun

STRETCH = 50
STRETCH_BYTES = 2**26
"""A stretch is held in memory whole, so large populations get shorter ones."""


class Ancestor(NamedTuple):
    generation: int
    place: int
    wins: int
    birth: Birth | None
    """None for a founder: a random network, or a chromosome that was read in."""
    parent_wins: tuple[int, ...]
    imported: bool


def line_of(run: MemoryRun, state: Generation, place: int) -> Iterator[Ancestor]:
    """A network and its ancestors, newest first. Of two parents it follows the fitter."""
    while state.round:
        chapter = max(c.start for c in run.chapters if c.start < state.round)
        stretch = min(STRETCH, 1 + STRETCH_BYTES // state.nbytes)
        earlier = run.state_at(max(chapter, state.round - stretch))
        settings, steps = run.settings_after(earlier.round), []
        while earlier.round < state.round:
            earlier, _, breeding = MEMORY.advance(earlier, settings, run.seed, 1)
            steps.append(breeding)
        if not np.array_equal(earlier.population.weights[place], state.population.weights[place]):
            break  # It was not bred in this place, but put there.
        for breeding in reversed(steps):
            if breeding.restarted:
                yield _ancestor(state, place)
                return
            birth = breeding.birth(place)
            wins = tuple(int(breeding.before.wins[parent]) for parent in birth.parents)
            yield _ancestor(state, place)._replace(birth=birth, parent_wins=wins)
            state, place = breeding.before, birth.parents[wins.index(max(wins))]
    yield _ancestor(state, place)


def _ancestor(state: Generation, place: int) -> Ancestor:
    imported = bool(state.population.imported[place].any())
    return Ancestor(state.round, place, int(state.wins[place]), None, (), imported)


def gains(line: list[Ancestor]) -> list[Ancestor]:
    """The founder, then each ancestor that won more than all before it. Oldest first."""
    found: list[Ancestor] = []
    for ancestor in reversed(line):
        if not found or ancestor.wins > found[-1].wins:
            found.append(ancestor)
    return found
