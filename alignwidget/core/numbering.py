"""Pair numbers as users give them."""

from typing import Any

import numpy as np

from .ragged import Ints


def position(n_pairs: int, pair: int) -> int:
    """A pair's number from 0. A negative one counts from the end."""
    if not -n_pairs <= pair < n_pairs:
        raise IndexError(f"there is no pair {pair}: the corpus has {n_pairs:,}, numbered from 0")
    return range(n_pairs)[pair]


def choose(n_pairs: int, key: Any) -> Ints:
    """The numbers of the pairs that a slice, a mask or a list of numbers chooses."""
    if not isinstance(key, slice):
        given, key = key, np.asarray(key)
        if key.ndim != 1 or (len(key) and key.dtype.kind not in "biu"):
            raise TypeError(
                f"pairs are chosen by a number, a list of numbers, a slice or a mask, not {given!r:.60}"
            )
        if key.dtype.kind != "b":
            key = key.astype(np.int64)
            for pair in key[(key < -n_pairs) | (key >= n_pairs)][:1]:
                position(n_pairs, pair)
    chosen: Ints = np.arange(n_pairs)[key]
    return chosen
