"""Sevens and its learning in plain Python and NumPy: the oracle, and the benchmark's baseline."""

from collections import Counter

import numpy as np

SEVEN = 6


def fits(card, table):
    rank = card % 13
    return rank == SEVEN or (card - 1 if rank > SEVEN else card + 1) in table


def can_go_out(hand, table):
    hand, table = set(hand), set(table)
    while playable := {card for card in hand if fits(card, table)}:
        hand, table = hand - playable, table | playable
    return not hand


class Game:
    def __init__(self, deck):
        deck = [int(card) for card in deck]
        self.hands = [set(deck[17 * seat : 17 * seat + 17]) for seat in range(3)]
        first = next((seat for seat in range(3) if SEVEN in self.hands[seat]), 0)
        self.hands[first].add(deck[51])
        self.table, self.stuck, self.over, self.winner = set(), 0, False, None
        self.begin(first)

    def begin(self, seat):
        self.turn, self.givers = seat, []
        if can_go_out(self.hands[seat], self.table):
            self.over, self.winner = True, seat
        elif any(fits(card, self.table) for card in self.hands[seat]):
            self.stuck = 0
        else:
            self.stuck += 1
            self.over = self.stuck == 60
            self.givers = [(seat + 1) % 3, (seat + 2) % 3]

    @property
    def mover(self):
        return self.givers[0] if self.givers else self.turn

    def legal(self):
        hand = sorted(self.hands[self.mover])
        if self.givers:
            return hand
        return [card for card in hand if fits(card, self.table)] if self.table else [SEVEN]

    def move(self, card):
        assert not self.over
        assert card in self.legal()
        seat = self.mover
        self.hands[seat].remove(card)
        if self.givers:
            self.hands[self.turn].add(card)
            self.givers.pop(0)
        else:
            self.table.add(card)
        if not self.hands[seat]:
            self.over, self.winner = True, seat
        elif not self.givers:
            self.begin((self.turn + 1) % 3)

    def after(self, card):
        """(hand, table, hand sizes from the mover on, whether it was a gift)"""
        sizes = [len(hand) for hand in self.hands]
        sizes[self.mover] -= 1
        sizes[self.turn] += bool(self.givers)
        table = self.table if self.givers else self.table | {card}
        sizes = sizes[self.mover :] + sizes[: self.mover]
        return self.hands[self.mover] - {card}, table, sizes, bool(self.givers)


def beyond(card):
    rank, ace = card % 13, card - card % 13
    lower = range(ace, card) if rank <= SEVEN else []
    return {*lower, *(range(card + 1, ace + 13) if rank >= SEVEN else [])}


def before(card):
    seven = card - card % 13 + SEVEN
    return set(range(seven, card, 1 if card > seven else -1))


def heuristic(game):
    hand = game.hands[game.mover]
    theirs = set(range(52)) - hand - game.table
    if game.givers:
        return max(game.legal(), key=lambda c: (len(before(c) & theirs), abs(c % 13 - SEVEN)))
    return max(game.legal(), key=lambda c: (len(beyond(c) & hand), -len(beyond(c) & theirs)))


def card_inputs(hand, table, _sizes, _gave):
    x = np.zeros(109)
    x[list(hand)] = x[108] = 1
    for suit in range(4):
        if ranks := [card % 13 for card in table if card // 13 == suit]:
            x[52 + 14 * suit + min(ranks)] = x[52 + 14 * suit + 7 + max(ranks) - SEVEN] = 1
    return x


def pattern_inputs(hand, table, sizes, gave):
    on = Counter()
    for seven in range(SEVEN, 52, 13):
        for way in (-1, 1):
            to_come = [seven + way * n for n in range(7) if seven + way * n not in table]
            on[2 ** len(to_come) + sum(2**n for n, card in enumerate(to_come) if card in hand)] += 1
    theirs = set(range(52)) - hand - table
    awaited = theirs & set().union(*map(before, hand))
    playable = [sum(fits(card, table) for card in cards) for cards in (hand, theirs)]
    first = 256
    numbers = (*sizes, gave, *playable, len(awaited), 0)
    for number, size in zip(numbers, (32, 32, 32, 2, 9, 9, 32, 1), strict=True):
        on[first + min(number, size - 1)] += 1
        first += size
    x = np.zeros(first)
    x[list(on)] = list(on.values())
    return x


class Learner:
    """`weights` is (inputs and the bias × units), and `output` is empty with no hidden layer."""

    def __init__(self, weights, output, settings):
        self.weights, self.output = weights.astype(float), output.astype(float)
        self.settings = settings
        self.encode = {"cards": card_inputs, "patterns": pattern_inputs}.get(settings.inputs)
        self.updates = []

    def total(self, x):
        if not len(self.output):
            return (x @ self.weights)[0]
        return np.maximum(x @ self.weights, 0) @ self.output[:-1] + self.output[-1]

    def value(self, x):
        return 1 / (1 + np.exp(-self.total(x)))

    def gradient(self, x):
        if not len(self.output):
            return x[:, None], self.output
        units = np.maximum(x @ self.weights, 0)
        return np.outer(x, self.output[:-1] * (units > 0)), np.append(units, 1)

    def add(self, step, gradient):
        self.weights += step * gradient[0]
        self.output += step * gradient[1]

    def learn(self, seat, target, alpha, is_result):
        rule, lambda_, positions = self.settings.rule, self.settings.lambda_, self.lists[seat]
        if rule == "returns" and not is_result:
            return
        for k, x in enumerate(reversed(positions[-1:] if rule == "traces" else positions)):
            y, gradient = self.value(x), self.gradient(x)
            if rule == "classic":
                change = alpha * lambda_**k * (target - y) * y * (1 - y)
            else:
                change = alpha * (target - y)
            if rule == "traces":
                pairs = zip(self.traces[seat], gradient, strict=True)
                gradient = self.traces[seat] = [lambda_ * e + y * (1 - y) * g for e, g in pairs]
            self.add(change, gradient)
            self.updates.append((seat, len(positions) - 1 - k, target, y, change))
            if rule == "returns":
                target = lambda_ * target + (1 - lambda_) * y

    def play(self, number, deck, choose):
        """One training game. `choose(game, best)` gives each card; `best()` is the greedy one."""
        s, game = self.settings, Game(deck)
        alpha = s.alpha * (1 - s.alpha_decay * min(number / s.games, 1))
        self.lists, self.traces, self.updates = [[], [], []], [[0, 0]] * 3, []

        def best():
            return max(game.legal(), key=lambda card: self.total(self.encode(*game.after(card))))

        while not game.over:
            card = choose(game, best)
            x = self.encode(*game.after(card))
            self.learn(game.mover, self.value(x), alpha, False)
            self.lists[game.mover].append(x)
            game.move(card)
        for seat in range(3):
            self.learn(seat, 1 / 3 if game.winner is None else game.winner == seat, alpha, True)
        return game

    def self_play(self, games, rng):
        def choose(game, best):
            return int(rng.choice(game.legal())) if rng.random() < self.settings.epsilon else best()

        for number in range(games):
            self.play(number, rng.permutation(52), choose)
