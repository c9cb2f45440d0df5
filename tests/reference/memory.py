"""The Memory puzzle written slowly and obviously, straight from its description."""

from itertools import permutations

import numpy as np

ACTIVATIONS = {
    "clip": lambda total: np.clip(total, 0, 1),
    "tanh": np.tanh,
    "sigmoid": lambda total: 1 / (1 + np.exp(-total)),
}


def cases(cards=4, delay=0):
    """Every (deal, shown, wait)."""
    ranks = list(range(cards // 2))
    return [
        (deal, shown, wait)
        for wait in range(delay + 1)
        for deal in sorted(set(permutations(ranks + ranks)))
        for shown in permutations(range(cards), len(ranks))
        if sorted(deal[position] for position in shown) == ranks
    ]


def inputs(deal, face_up):
    x = np.zeros(len(deal) ** 2 // 2)
    for position in face_up:
        x[len(deal) * deal[position] + position] = 1
    return x


def frames(case, one_at_a_time=False):
    """The inputs of each frame up to the first pick."""
    deal, shown, wait = case
    face_up = [[]]
    for position in shown:
        face_up.append([position] if one_at_a_time else [*face_up[-1], position])
    return [inputs(deal, up) for up in face_up + [[]] * (1 + wait)]


def play(matrices, case, activation="clip", one_at_a_time=False):
    """One game in float64: the neurons in each frame, the two picks, and whether they won."""
    w, u, b, v = (np.array(matrices[name], float) for name in "WUbV")
    deal, f = case[0], ACTIVATIONS[activation]
    states = [np.zeros(len(b))]
    for x in frames(case, one_at_a_time):
        states.append(f(w @ states[-1] + u @ x + b))
    first = int(np.argmax(v @ states[-1]))
    states.append(f(w @ states[-1] + u @ inputs(deal, [first]) + b))
    second = int(np.argmax(v @ states[-1]))
    return states[1:], (first, second), first != second and deal[first] == deal[second]


class Batched:
    """The classic puzzle for a whole population at once, in float32 NumPy."""

    def __init__(self):
        every = cases()
        self.deals = np.array([deal for deal, _, _ in every])
        self.frames = (
            np.array([frames(case) for case in every], np.float32).transpose(1, 2, 0).copy()
        )

    def won(self, w, u, b, v):
        """(networks × cases), from matrices with a first axis for the networks."""
        index = np.arange(len(self.deals))
        h = np.zeros((*b.shape, len(index)), np.float32)
        for x in self.frames:
            h = np.clip(w @ h + u @ x + b[..., None], 0, 1)
        first = (v @ h).argmax(axis=1)
        rank = self.deals[index, first]
        x = np.eye(8, dtype=np.float32)[4 * rank + first].transpose(0, 2, 1)
        second = (v @ np.clip(w @ h + u @ x + b[..., None], 0, 1)).argmax(axis=1)
        return (first != second) & (self.deals[index, second] == rank)
