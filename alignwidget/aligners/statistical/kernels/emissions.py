"""Kernels that give each cell of a batch its lexical score, in both directions.

A score is a translation probability divided by the generated word's relative frequency, which
cancels in every posterior and keeps the numbers near one. Cell (i, j) of a grid is at
``i * stride + j``, counting tokens from 1; row and column 0 are the sentence's start.
"""

from typing import Any

import numpy as np

from alignwidget.aligners.jit import helper
from alignwidget.aligners.statistical.kernels import layout as at
from alignwidget.aligners.statistical.kernels.lanes import (
    Strip,
    common_bits,
    filled,
    larger,
    smaller,
    width_of,
)


@helper
def look_up(row: Any, keys: Any, n: int, slots: Any, found: Strip, lane: int) -> None:
    """Fetch the two counts of each target key from one source key's hash table."""
    first, mask = row
    for j in range(1, n + 1):
        key = keys[j * width_of(found) + lane]
        slot = 4 * (first + (key & mask))
        # One rarely taken branch: whether a word pair is known is too erratic to branch on.
        while min(np.uint32(slots[slot] ^ key), np.uint32(slots[slot + 1])) != 0:
            slot = 4 * np.int64(slots[slot + 1])
        slot *= slots[slot] == key
        found[2 * j, lane] = np.int32(slots[slot + 2]).view(np.float32)
        found[2 * j + 1, lane] = np.int32(slots[slot + 3]).view(np.float32)


@helper
def add_view(
    view: int, word: Strip, targets: Strip, n: int, found: Strip, forward: Strip, reverse: Strip
) -> None:
    """Add what one view's counts say to one row of scores."""
    for j in range(1, n + 1):
        other = targets + j * at.PROFILE
        forward[j] += found[2 * j] * word[at.TRUST + view] * other[at.RARITY + view]
        reverse[j] += found[2 * j + 1] * other[at.TRUST + view] * word[at.RARITY + view]


@helper
def fall_back(
    word: Strip,
    targets: Strip,
    n: int,
    forward: Strip,
    reverse: Strip,
    likeness: Strip,
    knobs: Any,
) -> None:
    """Start one row of scores from what needs no counts: the words' kinds, and their sound."""
    for j in range(1, n + 1):
        other = targets + j * at.PROFILE
        shared = filled(word, 0)
        for k in range(at.SOUND, at.SOUND + at.SKETCH):
            shared += common_bits(word[k], other[k])
        dice = 2 * shared / larger(word[at.SOUND_SIZE] + other[at.SOUND_SIZE], 1)
        likeness[j] = dice
        excess = larger(dice - knobs.unlike, 0)
        count = knobs.cognate * excess * excess
        there = count * word[at.TRUST + 1] * other[at.RARITY + 1]
        back = count * other[at.TRUST + 1] * word[at.RARITY + 1]
        for kind in range(at.KINDS):
            there += word[at.FALLBACK + kind] * other[at.KIND + kind]
            back += other[at.FALLBACK + kind] * word[at.KIND + kind]
        forward[j] = there
        reverse[j] = back


@helper
def place_tokens(tokens: Strip, count: int, lengths: Any, tension: float) -> None:
    """Give token i of m the value exp(tension * (i - 1/2) / m), for `favour_diagonal`."""
    for lane in range(width_of(tokens)):
        tokens[at.PLACE, lane] = np.exp(0.5 * tension / max(lengths[lane], 1))
    place = tokens[at.PLACE]
    step = place * place
    for i in range(1, count + 1):
        tokens[i * at.PROFILE + at.PLACE] = place
        place = smaller(place * step, 1e15)


@helper
def favour_diagonal(one: Any, other: Any, scores: Strip, spare: Strip) -> None:
    """Weigh by closeness to the diagonal (Dyer, Chahuneau and Smith, 2013), averaging one."""
    length = filled(scores, 0)
    for i in range(1, one.count + 1):
        length += one.tokens[i * at.PROFILE + at.PRESENT]
    for j in range(1, other.count + 1):
        there = other.tokens[j * at.PROFILE + at.PLACE]
        total = filled(scores, 0)
        for i in range(1, one.count + 1):
            word = one.tokens + i * at.PROFILE
            here = word[at.PLACE]
            spare[i] = word[at.PRESENT] * smaller(here, there) / larger(here, there)
            total += spare[i]
        scale = length / larger(total, 1e-20)
        for i in range(1, one.count + 1):
            scores[i * one.stride + j * other.stride] *= spare[i] * scale
