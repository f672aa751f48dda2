"""Which pairs would teach the scorer most."""

import numpy as np

from ...core.layer import Layer
from ...core.ragged import Bools, Ints


def most_informative(prealignment: Layer, among: Bools, count: int) -> Ints:
    """Rank pairs by the aligner's doubt about their links, set against the work of reviewing them.

    Dividing by the full length would pick fragments, and not dividing the longest pairs.
    """
    table = prealignment.candidates or prealignment.table
    p = np.nan_to_num(table.probability, nan=1)
    doubt = np.bincount(table.pair, p * (1 - p), len(among))
    worth = doubt / np.sqrt(prealignment.source.lengths + prealignment.target.lengths + 10)
    pairs = np.flatnonzero(among & (doubt > 0))
    return pairs[np.argsort(-worth[pairs], kind="stable")[:count]]
