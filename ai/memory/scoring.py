"""Networks at play: the forward pass, and the two kernels that drive it.

`score` plays a population for evolution, and `watch` plays one network and keeps every detail.
Each value marked `Lanes` stands for 32 networks side by side, but the code reads as for one.
"""

from typing import NamedTuple

import numpy as np

from ai.lab.arrays import Array
from ai.lab.kernel import inner, kernel, lowest_bit
from ai.memory.lanes import WIDTH, Lanes, every, if_equal, if_greater, load, nonzero, store
from ai.memory.network import ACTIVATIONS
from ai.memory.puzzle import Exam

CLIP, TANH = ACTIVATIONS.index("clip"), ACTIVATIONS.index("tanh")


class Team(NamedTuple):
    """32 networks and their thoughts during one game. The last axis of each array is the lanes."""

    weights: Array
    """(neurons × columns), laid out as in `network`."""
    h: Array
    """The neurons in the latest frame."""
    memory: Array
    """W·h + b as each frame begins, (frames × neurons): all that is left of the earlier frames."""
    activation: int
    cards: int
    inputs: int


@inner
def tanh(x: Lanes) -> Lanes:
    """A short series for tanh(x/16), then tanh(2a) = 2·tanh(a) / (1 + tanh²(a)) four times."""
    a = clip(x, -10, 10) * every(1 / 16)
    t = a * (every(15) + a * a) / (every(15) + every(6) * a * a)
    for _ in range(4):
        t = (t + t) / (every(1) + t * t)
    return t


@inner
def clip(x: Lanes, low: float, high: float) -> Lanes:
    x = if_greater(x, every(low), x, every(low))
    return if_greater(every(high), x, x, every(high))


@inner
def activate(total: Lanes, activation: int) -> Lanes:
    if activation == CLIP:
        return clip(total, 0, 1)
    if activation == TANH:
        return tanh(total)
    return every(0.5) + every(0.5) * tanh(every(0.5) * total)


@inner
def see(team: Team, frame: int, showing: int) -> None:
    """h ← f(memory + U·x), where x is 1 for the inputs in the bit set `showing`."""
    for i in range(len(team.h)):
        total, inputs = load(team.memory[frame, i]), showing
        while inputs:
            total = total + load(team.weights[i, lowest_bit(inputs)])
            inputs &= inputs - 1
        store(team.h[i], activate(total, team.activation))


@inner
def see_pick(team: Team, frame: int, deal: Array, pick: Lanes) -> None:
    """The same for the last frame, in which each network sees the card that it picked."""
    for i in range(len(team.h)):
        weight = load(team.weights[i, team.cards * deal[0]])
        for position in range(1, team.cards):
            there = load(team.weights[i, team.cards * deal[position] + position])
            weight = if_equal(pick, every(position), there, weight)
        store(team.h[i], activate(load(team.memory[frame, i]) + weight, team.activation))


@inner
def firing(team: Team) -> int:
    """The neurons that are not 0 in every lane, as a bit set. Only they add anything to a sum."""
    active = 0
    for j in range(len(team.h)):
        active |= (nonzero(load(team.h[j])) != 0) << j
    return active


@inner
def remember(team: Team, frame: int) -> None:
    """memory ← W·h + b, for the frame after this one."""
    neurons, active = len(team.h), firing(team)
    # Most of the time goes here, and four neurons at once share the fetching of h.
    w, loop, last = team.weights, team.inputs, neurons - 1
    for a in range(0, neurons, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        bias, senders = loop + neurons, active
        sums = load(w[a, bias]), load(w[b, bias]), load(w[c, bias]), load(w[d, bias])
        while senders:
            j = lowest_bit(senders)
            h, column = load(team.h[j]), np.uint64(loop + j)
            sums = (
                sums[0] + load(w[a, column]) * h,
                sums[1] + load(w[b, column]) * h,
                sums[2] + load(w[c, column]) * h,
                sums[3] + load(w[d, column]) * h,
            )
            senders &= senders - 1
        store(team.memory[frame + 1, a], sums[0])
        store(team.memory[frame + 1, b], sums[1])
        store(team.memory[frame + 1, c], sums[2])
        store(team.memory[frame + 1, d], sums[3])


@inner
def preference(team: Team, position: int, senders: int) -> Lanes:
    """One row of V·h, given the neurons that are `firing`."""
    column = team.inputs + len(team.h) + 1 + position
    total = every(0)
    while senders:
        j = lowest_bit(senders)
        total = total + load(team.weights[j, column]) * load(team.h[j])
        senders &= senders - 1
    return total


@inner
def choose(team: Team) -> Lanes:
    """argmax(V·h), the lowest position on a tie."""
    pick, best, active = every(0), every(-np.inf), firing(team)
    for position in range(team.cards):
        liking = preference(team, position, active)
        pick = if_greater(liking, best, every(position), pick)
        best = if_greater(liking, best, liking, best)
    return pick


@inner
def is_pair(deal: Array, first: Lanes, second: Lanes) -> Lanes:
    """1 where the picks are two different cards of one rank, and otherwise 0."""
    first_rank = second_rank = every(0)
    for position in range(len(deal)):
        first_rank = if_equal(first, every(position), every(deal[position]), first_rank)
        second_rank = if_equal(second, every(position), every(deal[position]), second_rank)
    alike = if_equal(first_rank, second_rank, every(1), every(0))
    return if_equal(first, second, every(0), alike)


@kernel
def _rows(first: int, second: int) -> Array:
    """Zeros, (first × second × lanes), that begin on a cache line: that doubles the speed."""
    size = first * second * WIDTH
    room = np.zeros(size + 16, np.float32)
    start = -(np.int64(room.ctypes.data) // 4) % 16
    return room[start : start + size].reshape(first, second, WIDTH)


@kernel
def new_team(neurons: int, width: int, exam: Exam, activation: int) -> Team:
    cards, frames = exam.deals.shape[1], exam.frames.shape[1] + 1
    weights, h, memory = _rows(neurons, width), _rows(1, neurons)[0], _rows(frames, neurons)
    return Team(weights, h, memory, activation, cards, cards * cards // 2)


@inner
def seat(team: Team, networks: Array) -> None:
    """Put up to 32 networks in the lanes, each with its neurons at 0."""
    for i in range(networks.shape[1]):
        for lane in range(len(networks)):
            for column in range(networks.shape[2]):
                team.weights[i, column, lane] = networks[lane, i, column]
        store(team.h[i], every(0))
    remember(team, -1)


@kernel
def score(networks: Array, exam: Exam, activation: int) -> tuple[Array, Array]:
    """Play every network (networks × neurons × columns) on every case.

    Returns each case's winners as a bit set (cases × 64-bit words), and each network's wins.
    """
    count, neurons, width = networks.shape
    team = new_team(neurons, width, exam, activation)
    groups = -(-count // WIDTH)
    winners = np.zeros((len(exam.order), -(-count // 64)), np.int64)
    wins = np.zeros((groups, WIDTH), np.float32)
    for group in range(groups):
        members = networks[group * WIDTH : (group + 1) * WIDTH]
        seated, (word, offset) = (1 << len(members)) - 1, divmod(group * WIDTH, 64)
        seat(team, members)
        first = every(0)
        for case in exam.order:
            # Frames that this case shares with the last one have left their memory in place.
            for frame in range(exam.known[case], exam.lengths[case]):
                see(team, frame, exam.frames[case, frame])
                remember(team, frame)
                if frame == exam.lengths[case] - 1:
                    first = choose(team)
            see_pick(team, exam.lengths[case], exam.deals[case], first)
            won = is_pair(exam.deals[case], first, choose(team))
            winners[case, word] |= (nonzero(won) & seated) << offset
            store(wins[group], load(wins[group]) + won)
    return winners, wins.ravel()[:count].astype(np.int64)


class Games(NamedTuple):
    """One network's games in full. A short case leaves its later frames at zero."""

    h: Array
    """(cases × frames × neurons)."""
    preferences: Array
    """V·h, (cases × frames × cards)."""
    picks: Array
    """(cases × 2)."""
    won: Array


@kernel
def watch(weights: Array, exam: Exam, activation: int, forced: Array) -> Games:
    """Play one network on every case.

    Where `forced` (frames × neurons) is not NaN, it overwrites the neuron in that frame.
    """
    (neurons, width), (cases, cards) = weights.shape, exam.deals.shape
    team = new_team(neurons, width, exam, activation)
    seat(team, weights.reshape(1, neurons, width))
    games = Games(
        np.zeros((cases, len(forced), neurons), np.float32),
        np.zeros((cases, len(forced), cards), np.float32),
        np.zeros((cases, 2), np.int64),
        np.zeros(cases, np.bool_),
    )
    row, first, previous = np.empty(WIDTH, np.float32), every(0), 0
    for case in exam.order:
        last = exam.lengths[case]
        for frame in range(exam.known[case]):
            copy(games.h[previous, frame], games.h[case, frame])
            copy(games.preferences[previous, frame], games.preferences[case, frame])
        for frame in range(exam.known[case], last + 1):
            if frame < last:
                see(team, frame, exam.frames[case, frame])
            else:
                see_pick(team, frame, exam.deals[case], first)
            for i in range(neurons):
                if not np.isnan(forced[frame, i]):
                    store(team.h[i], every(forced[frame, i]))
                games.h[case, frame, i] = team.h[i, 0]
            active = firing(team)
            for card in range(cards):
                games.preferences[case, frame, card] = _alone(preference(team, card, active), row)
            if frame < last:
                remember(team, frame)
                first = choose(team)
        second, previous = choose(team), case
        games.picks[case, 0], games.picks[case, 1] = _alone(first, row), _alone(second, row)
        games.won[case] = _alone(is_pair(exam.deals[case], first, second), row) > 0
    return games


@inner
def copy(source: Array, target: Array) -> None:
    """`target[:] = source`, which numba makes slower and takes seconds to compile."""
    for index in range(len(source)):
        target[index] = source[index]


@inner
def _alone(lanes: Lanes, row: Array) -> float:
    """The value in the first lane."""
    store(row, lanes)
    return float(row[0])


def unpack_winners(winners: Array, count: int) -> Array:
    """The bit sets of `score` as a table of truths, (networks × cases)."""
    return np.unpackbits(winners.view(np.uint8), axis=1, count=count, bitorder="little").T > 0
