"""Networks at play: the forward pass, and the two kernels that drive it.

`score` plays a population for evolution, and `watch` plays one network and keeps every detail.
Each value marked `Lanes` stands for 32 networks side by side, but the code reads as for one.
"""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel, lowest_bit
from ai.compile.simd import WIDTH, Lanes, every, if_equal, if_greater, load, nonzero, store
from ai.lab.arrays import Array
from ai.memory.network import ACTIVATIONS
from ai.memory.puzzle import Cases

CLIP, TANH = ACTIVATIONS.index("clip"), ACTIVATIONS.index("tanh")


class NetworkBatch(NamedTuple):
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
def rnn_step(batch: NetworkBatch, frame: int, showing: int) -> None:
    """h ← f(memory + U·x), where x is 1 for the inputs in the bit set `showing`."""
    for i in range(len(batch.h)):
        total, inputs = load(batch.memory[frame, i]), showing
        while inputs:
            total = total + load(batch.weights[i, lowest_bit(inputs)])
            inputs &= inputs - 1
        store(batch.h[i], activate(total, batch.activation))


@inner
def rnn_step_after_pick(batch: NetworkBatch, frame: int, deal: Array, pick: Lanes) -> None:
    """The same for the last frame, in which each network sees the card that it picked."""
    for i in range(len(batch.h)):
        weight = load(batch.weights[i, batch.cards * deal[0]])
        for position in range(1, batch.cards):
            there = load(batch.weights[i, batch.cards * deal[position] + position])
            weight = if_equal(pick, every(position), there, weight)
        store(batch.h[i], activate(load(batch.memory[frame, i]) + weight, batch.activation))


@inner
def firing(batch: NetworkBatch) -> int:
    """The neurons that are not 0 in every lane, as a bit set. Only they add anything to a sum."""
    active = 0
    for j in range(len(batch.h)):
        active |= (nonzero(load(batch.h[j])) != 0) << j
    return active


@inner
def recurrent_input(batch: NetworkBatch, frame: int) -> None:
    """memory ← W·h + b, for the frame after this one."""
    neurons, active = len(batch.h), firing(batch)
    # Most of the time goes here, and four neurons at once share the fetching of h.
    w, loop, last = batch.weights, batch.inputs, neurons - 1
    for a in range(0, neurons, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        bias, senders = loop + neurons, active
        sums = load(w[a, bias]), load(w[b, bias]), load(w[c, bias]), load(w[d, bias])
        while senders:
            j = lowest_bit(senders)
            h, column = load(batch.h[j]), np.uint64(loop + j)
            sums = (
                sums[0] + load(w[a, column]) * h,
                sums[1] + load(w[b, column]) * h,
                sums[2] + load(w[c, column]) * h,
                sums[3] + load(w[d, column]) * h,
            )
            senders &= senders - 1
        store(batch.memory[frame + 1, a], sums[0])
        store(batch.memory[frame + 1, b], sums[1])
        store(batch.memory[frame + 1, c], sums[2])
        store(batch.memory[frame + 1, d], sums[3])


@inner
def preference(batch: NetworkBatch, position: int, senders: int) -> Lanes:
    """One row of V·h, given the neurons that are `firing`."""
    column = batch.inputs + len(batch.h) + 1 + position
    total = every(0)
    while senders:
        j = lowest_bit(senders)
        total = total + load(batch.weights[j, column]) * load(batch.h[j])
        senders &= senders - 1
    return total


@inner
def choose(batch: NetworkBatch) -> Lanes:
    """argmax(V·h), the lowest position on a tie."""
    pick, best, active = every(0), every(-np.inf), firing(batch)
    for position in range(batch.cards):
        liking = preference(batch, position, active)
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
def new_batch(neurons: int, width: int, encoded: Cases, activation: int) -> NetworkBatch:
    cards, frames = encoded.deals.shape[1], encoded.frames.shape[1] + 1
    weights, h, memory = _rows(neurons, width), _rows(1, neurons)[0], _rows(frames, neurons)
    return NetworkBatch(weights, h, memory, activation, cards, cards * cards // 2)


@inner
def load_networks(batch: NetworkBatch, networks: Array) -> None:
    """Put up to 32 networks in the lanes, each with its neurons at 0."""
    for i in range(networks.shape[1]):
        for lane in range(len(networks)):
            for column in range(networks.shape[2]):
                batch.weights[i, column, lane] = networks[lane, i, column]
        store(batch.h[i], every(0))
    recurrent_input(batch, -1)


@kernel
def score(networks: Array, encoded: Cases, activation: int) -> tuple[Array, Array]:
    """Play every network (networks × neurons × columns) on every case.

    Returns each case's winners as a bit set (cases × 64-bit words), and each network's wins.
    """
    count, neurons, width = networks.shape
    batch = new_batch(neurons, width, encoded, activation)
    groups = -(-count // WIDTH)
    winners = np.zeros((len(encoded.order), -(-count // 64)), np.int64)
    wins = np.zeros((groups, WIDTH), np.float32)
    for group in range(groups):
        members = networks[group * WIDTH : (group + 1) * WIDTH]
        seated, (word, offset) = (1 << len(members)) - 1, divmod(group * WIDTH, 64)
        load_networks(batch, members)
        first = every(0)
        for case in encoded.order:
            # Frames that this case shares with the last one have left their memory in place.
            for frame in range(encoded.known[case], encoded.lengths[case]):
                rnn_step(batch, frame, encoded.frames[case, frame])
                recurrent_input(batch, frame)
                if frame == encoded.lengths[case] - 1:
                    first = choose(batch)
            rnn_step_after_pick(batch, encoded.lengths[case], encoded.deals[case], first)
            won = is_pair(encoded.deals[case], first, choose(batch))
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
def watch(weights: Array, encoded: Cases, activation: int, forced: Array) -> Games:
    """Play one network on every case.

    Where `forced` (frames × neurons) is not NaN, it overwrites the neuron in that frame.
    """
    (neurons, width), (cases, cards) = weights.shape, encoded.deals.shape
    batch = new_batch(neurons, width, encoded, activation)
    load_networks(batch, weights.reshape(1, neurons, width))
    games = Games(
        np.zeros((cases, len(forced), neurons), np.float32),
        np.zeros((cases, len(forced), cards), np.float32),
        np.zeros((cases, 2), np.int64),
        np.zeros(cases, np.bool_),
    )
    row, first, previous = np.empty(WIDTH, np.float32), every(0), 0
    for case in encoded.order:
        last = encoded.lengths[case]
        for frame in range(encoded.known[case]):
            copy(games.h[previous, frame], games.h[case, frame])
            copy(games.preferences[previous, frame], games.preferences[case, frame])
        for frame in range(encoded.known[case], last + 1):
            if frame < last:
                rnn_step(batch, frame, encoded.frames[case, frame])
            else:
                rnn_step_after_pick(batch, frame, encoded.deals[case], first)
            for i in range(neurons):
                if not np.isnan(forced[frame, i]):
                    store(batch.h[i], every(forced[frame, i]))
                games.h[case, frame, i] = batch.h[i, 0]
            active = firing(batch)
            for card in range(cards):
                games.preferences[case, frame, card] = _alone(preference(batch, card, active), row)
            if frame < last:
                recurrent_input(batch, frame)
                first = choose(batch)
        second, previous = choose(batch), case
        games.picks[case, 0], games.picks[case, 1] = _alone(first, row), _alone(second, row)
        games.won[case] = _alone(is_pair(encoded.deals[case], first, second), row) > 0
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
