"""The kernel that takes a shard through the model, batch by batch. Every method runs on it."""

from typing import Any, NamedTuple

import numpy as np

from alignwidget.aligners.jit import helper, kernel
from alignwidget.aligners.statistical.kernels import emissions, inference, outputs
from alignwidget.aligners.statistical.kernels import layout as at
from alignwidget.aligners.statistical.kernels.lanes import (
    BLOCK,
    WIDTH,
    Strip,
    advance,
    collect,
    pointer,
    spread,
    strip,
    width_of,
)

#: What a sweep produces.
COUNTS, CANDIDATES, PARTNERS, MATRICES = range(4)

_GRIDS = 10
_MARGIN = at.REACH + 2
# Vectors, and integers for each lane, that a side needs for each of its positions.
_SIDE_VECTORS = at.PROFILE + 5 * BLOCK + 1
_SIDE_INTEGERS = 3 + at.VIEWS


class _Side(NamedTuple):
    """One side of a batch. Position 0 is the sentence's start; padding follows its end."""

    count: Any
    stride: Any
    starts: Any
    lengths: Any
    words: Any
    classes: Any
    keys: Any
    tokens: Strip
    jumps: Strip
    landing: Strip
    biases: Strip
    left: Strip
    emitted: Strip
    ends: Strip


class _Grids(NamedTuple):
    scores: Strip
    messages: Strip
    weighted: Strip
    posterior: Strip


class _Out(NamedTuple):
    numbers: Any
    values: Any


def workspace(cells: int, longest: int, lanes: int) -> tuple[Any, Any]:
    """Scratch memory for batches of up to `cells` cells, borders included."""
    positions = longest + 2 * _MARGIN
    size = (_GRIDS * cells + (2 * _SIDE_VECTORS + 3) * positions) * lanes
    floats = np.zeros(size + WIDTH, np.float32)
    aligned = floats[-floats.ctypes.data % 64 // 4 :][:size]
    integers = np.zeros((2, _SIDE_INTEGERS * positions * lanes), np.int32)
    return aligned if lanes == 1 else aligned.reshape(-1, lanes), integers


@helper
def _load(text: Any, side: Any, first: int, count: int, stride: int, memory: Strip, integers: Any) -> _Side:
    """Lay out one side of the pairs from `first` on, a pair in each lane."""
    width, size = width_of(memory), count + 2 * _MARGIN
    block = size * BLOCK
    tables = memory + (size * at.PROFILE + _MARGIN * BLOCK)
    it = _Side(
        count,
        stride,
        integers,
        advance(integers, width),
        advance(integers, size * width),
        advance(integers, 2 * size * width),
        advance(integers, 3 * size * width),
        memory,
        tables,
        tables + block,
        tables + 2 * block,
        tables + 3 * block,
        tables + 4 * block,
        memory + (size * at.PROFILE + 5 * block),
    )
    offsets, words = pointer(text.offsets), pointer(text.words)
    classes, keys = pointer(side.classes), pointer(side.keys)
    for lane in range(width):
        pair = min(first + lane, len(text.offsets) - 1)
        it.starts[lane] = start = offsets[pair]
        it.lengths[lane] = length = offsets[min(pair + 1, len(text.offsets) - 1)] - start
        for i in range(count + 1):
            word = words[start + i - 1] if 0 < i <= length else 0
            it.words[i * width + lane] = word
            it.classes[i * width + lane] = classes[word]
            for view in range(at.VIEWS):
                it.keys[(view * size + i) * width + lane] = keys[word * at.VIEWS + view]
    profiles, half = pointer(side.profiles), side.profiles.size // 2
    for i in range(count + 1):
        for part in range(2):
            into = it.tokens + (i * at.PROFILE + part * BLOCK)
            spread(into, advance(profiles, part * half), advance(it.words, i * width))
    return it


@helper
def _load_jumps(it: _Side, jumps: Any) -> None:
    width, size = width_of(it.tokens), jumps.size // at.ROLES
    into = (it.jumps, it.landing, it.emitted, it.biases)
    for role in range(at.ROLES):
        for i in range(it.count + 1):
            table = advance(pointer(jumps), role * size)
            spread(into[role] + i * BLOCK, table, advance(it.classes, i * width))
    for k in range((it.count + 1) * BLOCK):
        it.biases[k + BLOCK] *= it.emitted[k]
        it.emitted[k] = it.left[k] = 0


@helper
def _tally_jumps(it: _Side, tallies: Any) -> None:
    width, size = width_of(it.tokens), tallies.size // at.ROLES
    for k in range((it.count + 1) * BLOCK):
        it.landing[k] = 0
    for i in range(it.count + 1):
        for d in range(max(0, at.REACH - i), min(at.NEAR, it.count + at.REACH + 1 - i)):
            it.landing[(i + d - at.REACH) * BLOCK + d] = it.left[i * BLOCK + d]
    for role in range(at.ROLES):
        counts = (it.left, it.landing, it.emitted + BLOCK, it.emitted)[role]
        for i in range(it.count + (role != at.BEFORE)):
            table = advance(pointer(tallies), role * size)
            collect(counts + i * BLOCK, table, advance(it.classes, i * width))


@kernel
def sweep(
    job: int,
    texts: Any,
    batches: Any,
    sides: Any,
    lexicon: Any,
    knobs: Any,
    floats: Any,
    integers: Any,
    numbers: Any,
    values: Any,
    habits: Any,
    tallies: Any,
) -> int:
    """Run `job` on a shard, and return how many items it wrote to `numbers` and `values`.

    `texts`, `sides`, `habits` and `tallies` each hold the source's and then the target's.
    `batches` has the longest source and target of each batch.
    """
    memory = strip(floats)
    width, done = width_of(memory), np.int64(0)
    for batch in range(len(batches)):
        m, n = batches[batch, 0], batches[batch, 1]
        stride = (n + 2) | 1  # Odd, or a column's cells would compete for a few cache sets.
        size, first = (m + 2) * stride, batch * width
        there = _Grids(memory, memory + size, memory + 2 * size, memory + 3 * size)
        back = _Grids(memory + 4 * size, memory + 5 * size, memory + 6 * size, memory + 7 * size)
        alpha, likeness = memory + 8 * size, memory + 9 * size
        free = memory + _GRIDS * size
        source = _load(texts[0], sides[0], first, m, stride, free, pointer(integers))
        free = free + (m + 2 * _MARGIN) * _SIDE_VECTORS
        rest = advance(pointer(integers), integers.size // 2)
        target = _load(texts[1], sides[1], first, n, np.int64(1), free, rest)
        spare = free + (n + 2 * _MARGIN) * _SIDE_VECTORS
        both, grids = (source, target), (there, back)

        for i in range(1, m + 1):
            word = source.tokens + i * at.PROFILE
            forward, reverse = there.scores + i * stride, back.scores + i * stride
            emissions.fall_back(word, target.tokens, n, forward, reverse, likeness + i * stride, knobs)
            for view in range(knobs.views):
                rows, slots = pointer(lexicon[view].rows), pointer(lexicon[view].slots)
                keys = advance(target.keys, view * (n + 2 * _MARGIN) * width)
                for lane in range(width):
                    key = source.keys[(view * (m + 2 * _MARGIN) + i) * width + lane]
                    row = rows[2 * key], rows[2 * key + 1]
                    emissions.look_up(row, keys, n, slots, spare, lane)
                emissions.add_view(view, word, target.tokens, n, spare, forward, reverse)

        for way in range(2):
            if job == MATRICES:
                into = advance(pointer(values), 4 * done)
                outputs.copy_grid(source, target, grids[way].scores, way + 2, into)
            emissions.place_tokens(both[way].tokens, both[way].count, both[way].lengths, knobs.tension)
            if knobs.rounds:
                _load_jumps(both[way], sides[way].jumps)
        for way in range(2):
            one, other, grid = both[way], both[1 - way], grids[way]
            if knobs.tension:
                emissions.favour_diagonal(one, other, grid.scores, spare)
            if knobs.rounds:
                inference.prepare_jumps(one, other, one.landing, knobs.tail, knobs.ending)
                for cell in range(size):
                    grid.messages[cell] = 1
            else:
                inference.independent(one, other, grid.scores, grid.posterior, not knobs.tension)
        for turn in range(knobs.rounds):
            counting = job == COUNTS and turn == knobs.rounds - 1
            for way in range(2 if turn else 0):
                inference.weigh_fertility(both[way], both[1 - way], grids[way], spare)
            for way in range(2):
                one, other, grid = both[way], both[1 - way], grids[way]
                scores = grid.weighted if turn else grid.scores
                inference.forward_pass(one, other, scores, grid.posterior, alpha, spare)
                inference.backward_pass(one, other, scores, grid.posterior, alpha, spare, counting)

        copied = 0
        for way in range(2):
            one, other, grid = both[way], both[1 - way], grids[way]
            rival = grids[1 - way].posterior
            if job == COUNTS:
                outputs.agree(one, other, grid.posterior, rival, grid.weighted, knobs.alone)
            elif job == CANDIDATES:
                outputs.summarise(one, other, grid.posterior, rival)
            elif job == PARTNERS:
                outputs.pick_best(one, other, grid.posterior, pointer(habits[1 - way]))
            else:
                into = advance(pointer(values), 4 * done)
                copied = outputs.copy_grid(source, target, grid.posterior, way, into)
        done += copied
        if job == COUNTS:
            for way in range(2):
                outputs.note_habits(both[way], both[1 - way], grids[way].weighted, pointer(habits[way]))
                if knobs.rounds:
                    _tally_jumps(both[way], tallies[way])
            out = _Out(advance(pointer(numbers), 2 * done), advance(pointer(values), 4 * done))
            done += outputs.list_counts(source, target, there.weighted, back.weighted, knobs.floor, out)
        elif job == CANDIDATES:
            out = _Out(
                advance(pointer(numbers), 3 * done),
                advance(pointer(values), outputs.FEATURES * done),
            )
            done += outputs.list_candidates(source, target, there, back, likeness, knobs.floor, first, out)
    return done
