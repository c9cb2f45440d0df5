"""Which weights evolution may change, and which of them it changes together."""

from functools import lru_cache

import numpy as np

from ai.lab.arrays import Array
from ai.memory.network import columns_of


@lru_cache(maxsize=8)
def genes_of(cards: int, neurons: int, recurrent: bool, shared: bool) -> Array:
    """A row for each gene, listing its weights as `neuron · width + column`, padded with −1.

    Usually a gene is one weight. Without `recurrent`, W has no genes and stays zero.

    With `shared`, the neurons come in layers of one for each position, and every position is wired
    alike, as in a convolution: a gene says what a layer makes of "an ace at my position" or "an ace
    elsewhere". What it makes of them is still for evolution to find.
    """
    loop, bias, picks, width = columns_of(cards, neurons)
    genes: dict[object, list[int]] = {}
    for neuron, column in np.ndindex(neurons, width):
        if loop <= column < bias and not recurrent:
            continue
        layer, own_position = divmod(neuron, cards)
        # U, W and V each consist of blocks with a column for each position.
        position = (column - picks if column > bias else column) % cards
        role = (layer, column - position, column == bias or position == own_position)
        genes.setdefault(role if shared else (neuron, column), []).append(neuron * width + column)
    most = max(map(len, genes.values()))
    return np.array([gene + [-1] * (most - len(gene)) for gene in genes.values()])
