"""A Sevens agent: play in your longest suit, and give away what is farthest from a seven."""

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def choose(view):
    if view.giving:
        return max(view.legal, key=lambda card: abs(RANKS.index(card[:-1]) - 6))
    suits = [card[-1] for card in view.hand]
    return max(view.legal, key=lambda card: suits.count(card[-1]))
