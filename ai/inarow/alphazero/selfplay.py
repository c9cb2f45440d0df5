"""AlphaZero's loop in kernels: a game of self-play, its examples, and the updates that follow."""

from typing import NamedTuple

import numpy as np

from ai.compile.kernel import inner, kernel
from ai.inarow.network import Pass, backward, descend
from ai.inarow.rules import (
    Position,
    Rules,
    draw_action,
    has_a_move,
    key_of,
    legal_actions,
    mirrored,
    play,
    random_action,
    reward,
)
from ai.inarow.search.inputs import side_to_move
from ai.inarow.search.mcts import (
    MOST_ACTIONS,
    Search,
    Tree,
    begin,
    share_visits,
    simulate,
    verdict,
)
from ai.inarow.search.model import Model, evaluate
from ai.inarow.tactics import actions_of, safe_cells, winning_cells
from ai.lab.arrays import Array
from ai.lab.rng import Stream, below, new_stream, restart

OPENING, SEARCHING, DRAWING, FIRST_WEIGHTS = range(4)
"""Purposes of random streams."""
MOST_MOVES = 64
"""Each move of each game has a stream of its own, so its search can be run again alone."""
EXAMPLE = np.dtype([("mine", "i8"), ("theirs", "i8"), ("value", "f4"), ("visits", "u1", 12)])
"""A position, the value to learn for it, and each action's share of the visits, out of 255."""
MOVE = np.dtype(
    [("action", "i8"), ("simulations", "i8"), ("is_best", "?"), ("search", "f4"), ("network", "f4")]
)
"""A move; its search's size, or −1 if it was random; and the values that the two gave before it."""


class SelfPlay(NamedTuple):
    """The settings, as kernels take them."""

    search: Search
    simulations: int
    opening: int
    sampled: int
    lambda_: float


@inner
def _open(rules: Rules, most: int, moves: Array, stream: Stream) -> tuple[Position, int]:
    """Up to `most` random moves, so that games differ. None wins, or loses at once."""
    position, made = Position(0, 0), 0
    for _ in range(below(stream, most + 1)):
        safe = safe_cells(rules, position)
        if not safe or winning_cells(rules, position) or made + 1 == rules.rows * rules.columns:
            break
        moves[made]["action"] = random_action(actions_of(rules, safe), stream)
        moves[made]["simulations"] = -1
        position, made = play(rules, position, moves[made]["action"]), made + 1
    return position, made


@inner
def _play_game(
    rules: Rules,
    settings: SelfPlay,
    model: Model,
    names: tuple[int, int],
    tree: Tree,
    room: Pass,
    stream: Stream,
    moves: Array,
    examples: Array,
) -> tuple[int, int]:
    """`names` is the seed and the game's number. Returns the random moves, and all the moves."""
    seed, game = names
    restart(stream, seed, OPENING, game)
    position, opening = _open(rules, settings.opening, moves, stream)
    made = opening
    while legal_actions(rules, position):
        restart(stream, seed, SEARCHING, game * MOST_MOVES + made)
        begin(rules, settings.search, model, tree, position, room, stream)
        simulate(rules, settings.search, model, tree, settings.simulations, room, stream)
        move, example, (best, value) = moves[made], examples[made - opening], verdict(tree)
        example["mine"], example["theirs"] = position
        share_visits(tree, tree.scores[0])
        for action in range(MOST_ACTIONS):
            example["visits"][action] = int(255 * float(tree.scores[0, action]) + 0.5)
        action = draw_action(example["visits"], stream) if made < settings.sampled else best
        move["action"], move["is_best"] = action, action == best
        move["simulations"] = tree.nodes[0]["count"] - 1
        move["search"], move["network"] = value, tree.nodes[0]["value"]
        position, made = play(rules, position, action), made + 1
    # The λ-return, from the result back. After a move that was not the best, it starts afresh.
    later = -reward(rules, position)
    for number in range(made - 1, opening - 1, -1):
        trust = settings.lambda_ * moves[number]["is_best"]
        later = (1 - trust) * float(moves[number]["search"]) - trust * later
        examples[number - opening]["value"] = later
    return opening, made


@kernel
def play_games(
    rules: Rules,
    settings: SelfPlay,
    model: Model,
    seed: int,
    games: tuple[int, int],
    tree: Tree,
    room: Pass,
) -> tuple[Array, Array, Array]:
    """Games first to last − 1: their examples, how many each gave, and the last one's moves."""
    (first, last), cells = games, rules.rows * rules.columns
    examples, counts = np.zeros((last - first) * cells, EXAMPLE), np.zeros(last - first, np.int64)
    moves, stream, found, made = np.zeros(cells, MOVE), new_stream(seed, OPENING, 0), 0, 0
    for game in range(first, last):
        opening, made = _play_game(
            rules, settings, model, (seed, game), tree, room, stream, moves, examples[found:]
        )
        counts[game - first] = made - opening
        found += made - opening
    return examples[:found], counts, moves[:made]


@kernel
def draw_updates(seed: int, first: int, ends: Array, per_example: int, most: int) -> Array:
    """For each update after some games: its example's number, its game, and whether to mirror it.

    `ends` counts all examples so far, before the first game and after each. An update draws from
    the newer half of them, or from the newest `most` if that is fewer.
    """
    drawn = np.empty((per_example * (ends[-1] - ends[0]), 3), np.int64)
    stream = new_stream(seed, DRAWING, 0)
    for game in range(len(ends) - 1):
        restart(stream, seed, DRAWING, first + game)
        start, end = ends[game], ends[game + 1]
        window = min(max(end // 2, end - start), most)
        for row in range(per_example * (start - ends[0]), per_example * (end - ends[0])):
            drawn[row, 0], drawn[row, 1] = end - 1 - below(stream, window), game
            drawn[row, 2] = below(stream, 2)
    return drawn


@inner
def taught(rules: Rules, examples: Array, row: int, is_mirrored: bool, target: Array) -> Position:
    """An example's position. `target` gets its shares of the visits."""
    example, total = examples[row], 0
    position = Position(example["mine"], example["theirs"])
    for action in range(rules.actions):
        total += int(example["visits"][action])
    for first in range(0, rules.actions, rules.columns):
        for column in range(rules.columns):
            source = first + (rules.columns - 1 - column if is_mirrored else column)
            target[first + column] = int(example["visits"][source]) / total
    return mirrored(rules, position) if is_mirrored else position


@kernel
def learn(
    rules: Rules, model: Model, examples: Array, drawn: Array, alphas: Array, room: Pass
) -> Array:
    """One update for each example: the loss is −Σ visits · log prior + ½(v − value)².

    `alphas` has a row for each game, and so has the result: the total of its values' errors.
    `room` is left as the last update left it.
    """
    prior, target = np.zeros(MOST_ACTIONS, np.float32), np.zeros(MOST_ACTIONS)
    errors = np.zeros(len(alphas))
    for row in range(len(examples)):
        game, position = drawn[row, 1], taught(rules, examples, row, drawn[row, 2] > 0, target)
        actions, value = legal_actions(rules, position), float(examples[row]["value"])
        v, count = evaluate(rules, model, position, actions, room, prior)
        for action in range(rules.actions):
            room.error[action] = float(prior[action]) - target[action]
        room.error[rules.actions] = (v - value) * (1 - v * v)
        errors[game] += abs(v - value)
        network = model.second_side if side_to_move(position) else model.first_side
        outputs = actions | 1 << rules.actions
        backward(network, outputs, room)
        descend(network, room.inputs[:count], outputs, room, (alphas[game, 0], alphas[game, 1]))
    return errors


@kernel
def without(rules: Rules, keys: Array, examples: Array, counts: Array) -> int:
    """Drop the examples whose positions have these sorted keys. Returns how many are left."""
    row = kept = 0
    for game in range(len(counts)):
        for _ in range(counts[game]):
            key = key_of(rules, Position(examples[row]["mine"], examples[row]["theirs"]))
            low, high = 0, len(keys)
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
            is_held_out = low < len(keys) and keys[low] == key
            examples[kept] = examples[row]
            row, kept, counts[game] = row + 1, kept + 1 - is_held_out, counts[game] - is_held_out
    return kept


@kernel
def are_sound(rules: Rules, examples: Array) -> bool:
    for example in examples:
        position, visited = Position(example["mine"], example["theirs"]), 0
        for action in range(rules.actions):
            visited += int(example["visits"][action])
        if not (visited and has_a_move(rules, position) and abs(example["value"]) <= 1):
            return False
    return True
