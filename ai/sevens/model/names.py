"""The inputs in words. In a pattern, ● is a card of mine and ○ is not, from the table outward."""

from functools import cache

from ai.sevens.cards import NAMES, SEVEN
from ai.sevens.history import SYMBOLS
from ai.sevens.model import inputs
from ai.sevens.model.explain import Weight
from ai.sevens.model.network import Network


def pattern(code: int) -> str:
    """The cards of a pattern input, without the leading 1 that marks its length."""
    return "".join("●" if code >> place & 1 else "○" for place in range(code.bit_length() - 1))


def _half_suit(code: int) -> str:
    if code < 2:
        return "half-suit finished" if code else "unused"
    return f"{'to come from the seven' if code >= 128 else 'to come'}: {pattern(code)}"


def _one_hot(what: str, size: int) -> list[str]:
    return [f"{what}: {n}{'+' * (n == inputs.SIZES - 1)}" for n in range(size)]


def _rival(who: str) -> list[str]:
    names = _one_hot(f"cards that {who} may be able to play", inputs.FEW)
    for holds in ("holds", "may hold"):
        for blocks in ("", ", blocking me"):
            places = [
                f"after {pattern(code)}" if code > 1 else "that fits" for code in range(1, 128)
            ]
            names += ["unused", *(f"{who} {holds} a card {place}{blocks}" for place in places)]
    return names


@cache
def input_names(kind: int) -> list[str]:
    """A name for each input, without the bias."""
    if kind == inputs.CARDS:
        names = [f"hand {name}" for name in NAMES]
        for ace in range(0, 52, 13):
            names += [f"low end {name}" for name in NAMES[ace : ace + SEVEN + 1]]
            names += [f"high end {name}" for name in NAMES[ace + SEVEN : ace + 13]]
        return names
    names = [_half_suit(code) for code in range(256)]
    for whose in ("my cards", "next seat's cards", "previous seat's cards"):
        names += _one_hot(whose, inputs.SIZES)
    names += ["after a play", "after a gift"]
    names += _one_hot("my playable cards", inputs.FEW)
    names += _one_hot("others' playable cards", inputs.FEW)
    names += _one_hot("cards that I wait for", inputs.SIZES)
    if kind == inputs.HISTORY:
        names += ["gift to the next seat", *_rival("next seat"), *_rival("previous seat")]
    return names


def input_name(kind: int, input_: int) -> str:
    """An input as it is written on screen."""
    name = input_names(kind)[input_]
    return name[:-1] + SYMBOLS[name[-1]] if kind == inputs.CARDS else name


def weight_name(network: Network, weight: Weight) -> str:
    if weight.input is None:
        return f"unit {weight.unit + 1} → output"
    return input_name(network.kind, weight.input) + f" → unit {weight.unit + 1}" * bool(
        network.hidden
    )
