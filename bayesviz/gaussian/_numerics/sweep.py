"""Trace regions in the square [−1, 1]², knowing only who wins where on each of many lines.

The lines are upright in tilted coordinates (x, y), and the square's point is TILT·(x, y). More are
added wherever two neighbours disagree or a border bends. Then each run of lines with the same
order of winners is a strip, whose borders are smooth curves, and the curves join up into outlines.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Array, Indices
from .lines import TILT, Intervals

OUTSIDE = -2  # the "decision" beyond the square
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ TILT
CHORD_ERROR = 3e-4  # under a tenth of a pixel in a figure 500 pixels wide
MOST_LINES = 6000  # a rule that is all noise would be refined for ever
MOST_ROUNDS = 10  # of adding lines
MOST_PARTS = 12  # into which one round cuts the space between two lines
THINNINGS = 9  # times that every other point of an outline may be dropped

# From lines' x, and their lowest and highest y, to who wins where on them.
Probe = Callable[[Array, Array, Array], Intervals]
Outlines = dict[int, list[Array]]
Borders = dict[tuple[int, int], list[Array]]


class Columns(NamedTuple):
    """A row for each line: the y that part its intervals, and the winner below and above each."""

    x: Array
    cuts: Array  # padded with the last
    winners: Indices  # one more than the cuts: OUTSIDE first, and as padding

    @property
    def alike(self) -> NDArray:
        """Whether each line has the same order of winners as the next."""
        return (self.winners[1:] == self.winners[:-1]).all(axis=1)


def trace(
    probe: Probe, breaks: Array, lines: int, gap: float, bend: float = CHORD_ERROR
) -> tuple[Outlines, Borders]:
    """Each decision's closed outlines, clockwise round holes, and each pair's borders.

    `breaks` are the x at which the order of winners is known to change. Others are found to within
    `gap`. About so many `lines` come first, and more follow where a border strays by `bend`.
    """
    columns = _columns(probe, _first_lines(breaks, lines, gap))
    for _ in range(MOST_ROUNDS):
        x = _more_lines(columns, gap, bend)
        if not 0 < len(x) < MOST_LINES - len(columns.x):
            break
        columns = _merged(columns, _columns(probe, x))
    return _joined(columns)


def _first_lines(breaks: Array, lines: int, gap: float) -> Array:
    """Lines between the breaks. They crowd at each, since a border may be vertical there."""
    stops = np.unique(np.append(breaks[abs(breaks) < CORNERS[:, 0].max()], CORNERS[:, 0]))
    widths = np.diff(stops)
    counts = (lines * (widths / widths.sum() + 1 / len(widths)) / 2).astype(int) + 2
    strip, step = _numbered(counts)
    margins = np.minimum(gap / 4, widths / 1000)[strip]
    fractions = (1 - np.cos(np.pi * step / (counts[strip] - 1))) / 2
    return stops[strip] + margins + (widths[strip] - 2 * margins) * fractions


def _more_lines(columns: Columns, gap: float, bend: float) -> Array:
    x, y, alike = columns.x, columns.cuts, columns.alike
    dx, dy = np.diff(x)[:, None], np.diff(y, axis=0)
    lengths = np.hypot(dx, dy) + 1e-300
    sines = abs(dx[:-1] * dy[1:] - dx[1:] * dy[:-1]) / (lengths[:-1] * lengths[1:] + 1e-300)
    turns = np.zeros((len(x), y.shape[1]))
    turns[1:-1] = sines / (lengths[:-1] + lengths[1:]) * (alike[:-1] & alike[1:])[:, None]
    # A chord of length L strays by κL²/8 from an arc of curvature κ, and `turns` is κ/2.
    stray = (np.maximum(turns[:-1], turns[1:]) * lengths**2 / 4).max(axis=1)
    parts = np.where(alike, np.sqrt(stray / bend), dx[:, 0] / gap)
    counts = np.where(dx[:, 0] > gap, np.ceil(parts).clip(1, MOST_PARTS), 1).astype(int)
    which, step = _numbered(counts - 1)
    return x[which] + dx[which, 0] * (step + 1) / counts[which]


def _numbered(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes, each member's group and its place in it."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts)[group]


def _columns(probe: Probe, x: Array) -> Columns:
    middles, halves = -x * TILT[:, :1] / TILT[:, 1:], 1 / abs(TILT[:, 1:])
    low, high = np.maximum(*(middles - halves)), np.minimum(*(middles + halves))
    start, line, winner = probe(x, low, high)
    end = np.append(np.where(line[1:] == line[:-1], start[1:], np.inf), np.inf)
    seen = (start < high[line]) & (end > low[line])
    start, line, winner = start[seen], line[seen], winner[seen]
    counts = np.bincount(line, minlength=len(x))
    place = _numbered(counts)[1]
    cuts = np.repeat(high[:, None], counts.max() + 1, axis=1)
    winners = np.full((len(x), counts.max() + 2), OUTSIDE)
    cuts[line, place], winners[line, place + 1] = np.maximum(start, low[line]), winner
    return Columns(x, cuts, winners)


def _merged(old: Columns, new: Columns) -> Columns:
    x, width = np.append(old.x, new.x), max(old.cuts.shape[1], new.cuts.shape[1])
    order, padded = x.argsort(), np.arange(width + 1)
    cuts = np.vstack([part.cuts.take(padded[:-1], 1, mode="clip") for part in (old, new)])
    winners = np.vstack([part.winners.take(padded, 1, mode="clip") for part in (old, new)])
    return Columns(x[order], cuts[order], winners[order])


def _joined(columns: Columns) -> tuple[Outlines, Borders]:
    """Walk round each region: rightward along its lower curves, and back along its upper ones."""
    edges = np.flatnonzero(np.concatenate([[True], ~columns.alike, [True]]))
    patterns = columns.winners[edges[:-1]]
    strip, cut = (patterns[:, :-1] != patterns[:, 1:]).nonzero()
    below, above = patterns[strip, cut], patterns[strip, cut + 1]
    # Each curve is walked both ways, with its owner on the left and its neighbour on the right.
    rightward = np.arange(2 * len(cut)) < len(cut)
    walks = np.array(
        [[*strip, *strip], [*cut, *cut], [*above, *below], [*below, *above], rightward]
    )
    strip, cut, owner, neighbour, rightward = walks[:, walks[2] != OUTSIDE]
    first = np.where(rightward, edges[strip], edges[strip + 1] - 1)
    last = np.where(rightward, edges[strip + 1] - 1, edges[strip])

    # Between two strips, a region's walks arrive and leave in the same order from the bottom up.
    arriving = np.lexsort((cut, columns.cuts[last, cut], strip + rightward, owner))
    leaving = np.lexsort((cut, columns.cuts[first, cut], strip + 1 - rightward, owner))
    rings = _cycles(dict(zip(arriving.tolist(), leaving.tolist(), strict=True)))

    order = np.concatenate(rings)
    walk, step = _numbered(abs(last - first)[order] + 1)
    walk = order[walk]
    line = first[walk] + step * (2 * rightward[walk] - 1)
    points = np.column_stack([columns.x[line], columns.cuts[line, cut[walk]]]) @ TILT.T
    ring_of = np.empty(len(order), dtype=np.intp)
    ring_of[order] = _numbered(np.array([*map(len, rings)]))[0]
    return _sorted_out(points, ring_of[walk], owner[walk], neighbour[walk])


def _cycles(following: dict[int, int]) -> list[list[int]]:
    """The cycles of a permutation, each from its least member. This empties `following`."""
    cycles = []
    for here in range(len(following)):
        cycle = []
        while here in following:
            cycle.append(here)
            here = following.pop(here)
        if cycle:
            cycles.append(cycle)
    return cycles


def _sorted_out(
    points: Array, ring: Indices, owner: Indices, neighbour: Indices
) -> tuple[Outlines, Borders]:
    """Part the points into outlines, and those into borders where the neighbour changes."""
    kept = _needed(points, ring, neighbour)
    points, ring, owner, neighbour = points[kept], ring[kept], owner[kept], neighbour[kept]
    outlines: Outlines = {decision: [] for decision in sorted(set(owner.tolist()))}
    borders: Borders = {}
    starts = _edges(ring).nonzero()[0].tolist()
    for start, stop in pairwise(starts):
        mine, theirs = int(owner[start]), neighbour[start:stop]
        twice = np.concatenate([points[start:stop]] * 2)
        outlines[mine].append(twice[: stop - start + 1])
        changes = np.flatnonzero(theirs != theirs[np.arange(len(theirs)) - 1]).tolist()
        ends = [*changes, changes[0] + len(theirs)] if changes else [0, len(theirs) + 1]
        for begin, end in pairwise(ends):
            if theirs[begin] > mine:  # so that each border is kept once
                borders.setdefault((mine, int(theirs[begin])), []).append(twice[begin:end])
    return outlines, borders


def _needed(points: Array, ring: Indices, neighbour: Indices) -> Indices:
    """The points left once every other one is dropped, again and again, where it hardly shows."""
    z = points @ [1, 1j]
    ring_edges = _edges(ring)
    starts = ring_edges.nonzero()[0][:-1]
    spokes, after = z - z[starts][ring], np.append((z[1:] - z[:-1]) * ~ring_edges[1:-1], 0)
    areas = abs(np.add.reduceat((spokes.conj() * after).imag, starts))
    widths = areas / (np.add.reduceat(abs(after), starts) + 1e-300)
    change = ring_edges | _edges(neighbour)
    # A small or thin region gets a tolerance to suit. The ends of a border stay.
    allowed = np.minimum(CHORD_ERROR, widths / 600)[ring] * ~(change[:-1] | change[1:])
    kept = np.arange(len(z))
    for turn in range(THINNINGS):
        here, others = slice(turn % 2 + 1, -1, 2), z[kept[turn % 2 :: 2]]
        chord, spoke = others[1:] - others[:-1], z[kept[here]] - others[:-1]
        along = ((spoke * chord.conj()).real / (abs(chord) ** 2 + 1e-300)).clip(0, 1)
        shows = np.ones(len(kept), dtype=bool)
        shows[here] = abs(spoke - along * chord) >= allowed[kept[here]]
        kept = kept[shows]
    return kept


def _edges(values: Indices) -> NDArray:
    """Whether a run of equal values starts or ends before each value, and after the last."""
    return np.concatenate([[True], values[1:] != values[:-1], [True]])
