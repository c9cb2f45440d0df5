"""A run: one learner's history, which can be extended, sought through and forked."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Generic, Self

import numpy as np

from ai.lab.arrays import Arrays, same
from ai.lab.checkpoints import Checkpoints
from ai.lab.code import is_missing, label_of
from ai.lab.errors import UserError
from ai.lab.learner import Learner, R, S, St, choose
from ai.lab.settings import SEEDS, describe
from ai.lab.stats import Estimate
from ai.lab.summaries import Summaries

SLICE_SECONDS = 0.03
"""Work is cut into slices about this long, between which it can be shown or stopped."""
MAX_ROUNDS = 10**9


@dataclass(frozen=True)
class Chapter(Generic[S]):
    """A stretch of a run under one set of settings. Every fork begins a new one."""

    start: int
    """The rounds done before it. The state there is pinned: no replay could remake an edit."""
    settings: S
    change: str = ""
    """How the state was edited here, in words."""


@dataclass(frozen=True)
class Moment(Generic[S, St, R]):
    """One round of a run: what happened in it, and the state that it left."""

    settings: S
    state: St
    record: R

    @property
    def round(self) -> int:
        return self.state.round


class Run(Generic[S, St, R]):
    """The only mutable object of the lab. Threads may share it: they take turns to extend it."""

    def __init__(
        self,
        learner: Learner[S, St, R],
        preset: str,
        seed: int,
        chapters: Sequence[Chapter[S]],
        states: Sequence[St],
        summaries: Summaries,
        curve: Mapping[int, Mapping[str, Estimate]],
    ) -> None:
        self.learner = learner
        self.preset = preset
        self.seed = seed
        self.chapters = tuple(chapters)
        # Without its code, no replay can remake a state.
        pinned = [c.start for c in chapters] + [s.round for s in states] * is_missing(self.code)
        self.checkpoints = Checkpoints(states, pinned, learner.checkpoints)
        self._reach(max(states, key=lambda state: state.round))
        self.summaries = summaries
        self.curve = curve
        """The measured points by round. Replaced, never changed, so that readers need no lock."""
        self.baselines: Mapping[str, Estimate] | None = None
        """The fixed levels of the curve, once they have been measured."""
        self.name = ""
        self.drifted = False
        """Whether a replay has missed a stored state, as it may in a file from another machine."""
        self._slice = 1
        self._extending = threading.Lock()

    @classmethod
    def begin(
        cls,
        learner: Learner[S, St, R],
        preset: str = "",
        settings: S | None = None,
        seed: int = 0,
        changes: Mapping[str, object] | None = None,
    ) -> Self:
        """A run at round 0, by default with its preset's settings."""
        seed = SEEDS.read_whole(seed)
        preset = str(preset).strip().lower() or next(iter(learner.presets))
        defaults = choose(learner.presets, preset, f"{learner.name} preset").settings
        chapter = Chapter(0, (settings or defaults).changed(changes or {}))
        state = learner.start(chapter.settings, seed)
        nothing = Summaries(np.empty((0, len(learner.columns)), np.float32))
        return cls(learner, preset, seed, [chapter], [state], nothing, {})

    def _reach(self, state: St) -> None:
        self._state: St | None = state
        self.ending, self.rounds = state.ending, state.round

    @property
    def state(self) -> St:
        """The furthest that it has reached."""
        return self._state or self.checkpoints.before(self.rounds)

    def park(self) -> None:
        """Give back nearly all its memory, for a run that nobody has looked at for long."""

        def unpack(arrays: Arrays, round_: int) -> St:
            return self.learner.unpack(arrays, self.settings_after(round_), round_)

        with self._extending:
            self._state = None
            self.checkpoints.park(self.learner.pack, unpack)

    @property
    def settings(self) -> S:
        return self.chapters[-1].settings

    @property
    def length(self) -> int:
        return self.learner.length(self.settings)

    @property
    def is_finished(self) -> bool:
        return bool(self.ending) or self.rounds >= self.length

    @property
    def code(self) -> str:
        """The label of the latest function of a student's that it was trained with, if any."""
        return ["", *filter(None, (label_of(chapter.settings) for chapter in self.chapters))][-1]

    @property
    def _stride(self) -> int:
        return 1 if self.code else self.learner.stride

    def _points(self) -> Iterator[int]:
        """The rounds of its curve. With a student's code it is slower, so they are closer."""
        curve = self.learner.curve
        return replace(curve, gap=min(curve.gap, 32) if self.code else curve.gap).rounds()

    def lacks_code(self, round_: int) -> bool:
        """Whether this round (from 1) cannot be run, since the student's file is not loaded."""
        label = label_of(self.settings_after(max(round_ - 1, 0)))
        return is_missing(label) and not self._recall(round_)

    def stored_moment(self, done: int) -> Moment[S, St, R]:
        """For a run that lacks its code: the round that follows the nearest stored state.

        Only its very start is true, before anything has happened. The run keeps none of it.
        """
        state = self.checkpoints.before(done)
        settings = self.settings_after(state.round)
        record = self.learner.advance(state, settings.changed({"code": ""}), self.seed, 1)[2]
        return Moment(settings, replace(state, round=state.round + 1), record)  # type: ignore[type-var]

    def settings_after(self, done: int) -> S:
        """The settings of the round that follows `done` rounds."""
        return [chapter for chapter in self.chapters if chapter.start <= done][-1].settings

    def train(self, total: int) -> Iterator[Moment[S, St, R]]:
        """Extend the run to `total` rounds or its ending, a slice at a time."""
        while True:
            with self._extending:
                if self.rounds >= total or self.ending:
                    return
                # Stopping on the curve's points leaves checkpoints there for the measuring.
                point = next(point for point in self._points() if point > self.rounds)
                limit = min(total, max(point, self.rounds + self._stride))
                moment = self._advance(self.state, limit)
            yield moment

    def approach(self, round_: int) -> Iterator[Moment[S, St, R]]:
        """Go to a round (from 1), a slice at a time, training as far as needed.

        The last moment is that round's, or that of the ending if it comes first.
        """
        for moment in self.train(round_):
            yield moment
            if moment.round == round_ or moment.state.ending:
                return
        round_ = min(round_, self.rounds)
        if recalled := self._recall(round_):
            yield recalled
            return
        state = self.checkpoints.before(round_ - 1)
        while state.round < round_ and not state.ending:
            moment = self._advance(state, round_)
            state = moment.state
            yield moment

    def seek(self, round_: int) -> Moment[S, St, R]:
        """The moment of a round (from 1)."""
        for moment in self.approach(round_):  # noqa: B007
            pass
        return moment

    def long_replay(self, round_: int) -> int:
        """The round that a replay to this one begins with, if it takes several slices. Else 0."""
        if not 1 <= round_ <= self.rounds or self._recall(round_):
            return 0
        start = self.checkpoints.before(round_ - 1).round + 1
        return start if round_ - start > 2 * max(self._slice, self._stride) else 0

    def state_at(self, round_: int) -> St:
        """The state that the round after this one starts from."""
        state = self.checkpoints.before(round_)
        return state if state.round == round_ else self.seek(round_).state

    def log(self, done: int, show: Callable[[int], object]) -> Iterator[Mapping[str, object]]:
        """The lines of `train --log` for the rounds that followed the first `done`."""
        state = self.state_at(done)
        while state.round < self.rounds:
            settings, most = self.settings_after(state.round), self.rounds - state.round
            state, lines = self.learner.log(state, settings, self.seed, most)
            show(state.round)
            yield from lines

    def fork(
        self, round_: int, change: str, settings: S | None = None, state: St | None = None
    ) -> Self:
        """A new run with this one's past up to a round, and new settings or an edited state."""
        current = self.settings_after(round_)
        if settings and not settings.can_follow(current):
            fixed = [key for key in settings.differences(current) if not settings.field(key).live]
            raise UserError(f"{', '.join(fixed)} cannot change during a run. Start a new one.")
        chapters = [chapter for chapter in self.chapters if chapter.start < round_]
        here = [chapter.change for chapter in self.chapters if chapter.start == round_]
        edits = "; ".join(filter(None, [*here, change]))
        chapters.append(Chapter(round_, settings or current, edits))
        states = [kept for kept in self.checkpoints.all() if kept.round < round_]
        states.append(state or self.state_at(round_))
        curve = {point: scores for point, scores in self.curve.items() if point < round_}
        summaries = self.summaries.until(round_)
        return type(self)(self.learner, self.preset, self.seed, chapters, states, summaries, curve)

    def what_if(self, round_: int, settings: S) -> Self:
        """A fork if these settings can follow the old, or else a new start with the same seed."""
        if not round_ or not settings.can_follow(self.settings_after(round_)):
            return self.begin(self.learner, self.preset, settings, self.seed)
        return self.fork(self.state_at(round_).round, "", settings)

    def branches_from(self, other: Self) -> bool:
        """Whether the other run holds all that this one learned before its latest fork."""
        *past, last = self.chapters
        theirs = [chapter for chapter in other.chapters if chapter.start < last.start]
        return (other.seed, theirs) == (self.seed, past) and other.rounds >= last.start

    def unmeasured(self) -> list[int]:
        """The curve's points that training has reached and measuring has not. An edit is one."""
        due = set(takewhile(lambda round_: round_ <= self.rounds, self._points()))
        due |= {chapter.start for chapter in self.chapters if chapter.change}
        if self.is_finished:
            due.add(min(self.rounds, self.length))
        due -= self.curve.keys()
        return sorted(round_ for round_ in due if not self.lacks_code(round_))

    def measure(self, round_: int) -> Mapping[str, Estimate]:
        """Score the state at a round, and put it on the curve."""
        scores = self.curve.get(round_)
        if scores is None:
            scores = self.learner.measure(
                self.state_at(round_), self.settings_after(round_), self.seed
            )
            self.curve = dict(sorted({**self.curve, round_: scores}.items()))
        return scores

    def measure_baselines(self) -> Mapping[str, Estimate]:
        if self.baselines is None:
            self.baselines = self.learner.baselines(self.settings)
        return self.baselines

    def changes(self) -> list[str]:
        """What happened at each fork, in words."""
        told = []
        for before, chapter in zip((self.chapters[0], *self.chapters), self.chapters, strict=False):
            what = [describe(chapter.settings.differences(before.settings)), chapter.change]
            if any(what):
                told.append(
                    f"from {self.learner.noun} {chapter.start:,}: {', '.join(filter(None, what))}"
                )
        return told

    def _recall(self, round_: int) -> Moment[S, St, R] | None:
        later = self.checkpoints.after(round_)
        settings = self.settings_after(round_ - 1)
        found = later and self.learner.recall(later, settings, self.seed, round_)
        return Moment(settings, *found) if found else None

    def _advance(self, state: St, limit: int) -> Moment[S, St, R]:
        """One slice of rounds from `state` toward `limit`: new rounds and replays alike."""
        done, settings = state.round, self.settings_after(state.round)
        wanted = max(self._slice, self._stride)
        wanted -= (done + wanted) % self._stride  # Slices end where whole strides do.
        rounds = min(wanted, limit - done)
        began = time.perf_counter()
        state, rows, record = self.learner.advance(state, settings, self.seed, rounds)
        pace = len(rows) / max(time.perf_counter() - began, 1e-6)
        if rounds == wanted or rounds > pace * SLICE_SECONDS:
            self._slice = max(1, min(4 * wanted, int(pace * SLICE_SECONDS)))

        if state.round > self.rounds:
            self.checkpoints.add(state)
            if done and self.learner.recall(state, settings, self.seed, done):
                self.checkpoints.discard(done)
            self.summaries = self.summaries.extended(done, rows)
            self._reach(state)
        else:
            state = self._reconcile(state)
        return Moment(settings, state, record)

    def _reconcile(self, replayed: St) -> St:
        """Keep a replayed state. Where one is stored for its round, that one is the truth."""
        stored = self.checkpoints.before(replayed.round)
        if stored.round < replayed.round:
            self.checkpoints.add(replayed)
        elif not any(chapter.start == stored.round for chapter in self.chapters):
            self.drifted |= not same(self.learner.pack(stored), self.learner.pack(replayed))
            return stored
        return replayed
