"""Search for the vectors and matrices at which a claim comes nearest to failing.

Random covariances are too round to break tr(Σ₁Σ₂Σ₃) ≥ 0. So a crowd of points starts from thin,
round, turned and nearly parallel ones of every scale, and each takes random steps, keeping those
that make the claim worse. This is done in floats; a point that seems to break it is then checked.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import sympy as sp

from .._evaluate.floats import CALCULUS, Floats, constant
from .._evaluate.matrices import entries_of
from .._evaluate.rough import roughly
from .._formula.tree import Facts, Slot, Unverifiable
from .case import Case
from .point import Point, holds

_CROWD, _LEADERS = 256, 8
_STEPS_A_ROUND = 20
_SUSPECTS_A_ROUND = 3
_MOST_ENTRIES = 2000  # of all the symbols together
_DECADES = 4  # that a scale, or a row's or column's share of it, may be from 1
_DIGITS = 6  # as many as a message shows, so that its counter-example is the one that was checked
_RIDGE = 1e-4  # added to a correlation matrix, which then stays definite in that many digits

# From the lines' values: how far each point is from passing, above 0 if it fails; and a tie-break.
Badness = Callable[..., tuple[np.ndarray, np.ndarray]]


class _Genes(NamedTuple):
    """One symbol's values: entries of the order of 1, and powers of ten that scale them."""

    entries: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    scale: np.ndarray


def relative_gap(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """From −1 to 1 for each point, and 0 where both sides are 0."""
    return (left - right) / (abs(left) + abs(right) + np.finfo(float).tiny)


def suspects(case: Case, badness: Badness, rounds: int) -> Iterator[list[Point]]:
    """The points that seem to fail: at the start, and after each round of steps.

    The case must have been worked out once, so that it knows its symbols.
    """
    if not 0 < len(entries_of(*case.used.values())) <= _MOST_ENTRIES:
        return
    with suppress(Unverifiable, np.linalg.LinAlgError, OverflowError):
        crowd = _Crowd(case, badness)
        yield crowd.failing()
        for _round in range(rounds):
            for _step in range(_STEPS_A_ROUND):
                crowd.step()
            yield crowd.failing()
            crowd.regroup()


class _Crowd:
    def __init__(self, case: Case, badness: Badness) -> None:
        self._case, self._badness = case, badness
        self._rng = np.random.default_rng(case.trial)
        self._facts = {key: case.setting.given.facts[key[:2]] for key in case.used}
        self._genes = self._first_genes()
        covariances = [key for key, facts in self._facts.items() if facts.role == "covariance"]
        steered = self._chance(0.4)
        self._steering = {key: steered & self._chance(0.7) for key in covariances}
        self._bad, self._tie = self._scores(self._genes)

    def _chance(self, share: float) -> np.ndarray:
        return self._rng.random((_CROWD, 1, 1)) < share

    def _first_genes(self) -> dict[Slot, _Genes]:
        rng, genes = self._rng, {}
        shared: dict[tuple[int, ...], np.ndarray] = {}
        alike, scaled = self._chance(0.25), self._chance(0.6)
        apart = np.where(alike, 10 ** rng.uniform(-2, 0, alike.shape), 1)
        for key, symbols in self._case.used.items():
            rows, columns = shape = np.shape(symbols) or (1, 1)
            common = shared.setdefault(shape, rng.normal(size=(_CROWD, *shape)))
            entries = alike * common + apart * rng.normal(size=common.shape)
            if key[1] == "matrix":
                entries = np.where(self._chance(0.1), np.eye(*shape) + entries / 50, entries)
            genes[key] = _Genes(
                entries=entries,
                rows=self._chance(0.25) * rng.uniform(-_DECADES, 0, (_CROWD, rows, 1)) * (rows > 1),
                columns=self._chance(0.7)
                * rng.uniform(-2, 0, (_CROWD, 1, columns))
                * (columns > 1),
                scale=scaled * rng.normal(0, 1.5, (_CROWD, 1, 1)),
            )
        return genes

    def step(self) -> None:
        """Each point changes one kind of gene, in some symbols, and keeps that if it is worse."""
        rng = self._rng
        kind = rng.choice(len(_Genes._fields), (_CROWD, 1, 1), p=[0.55, 0.1, 0.15, 0.2])
        stride = 10 ** rng.uniform(-2.7, 0.2, kind.shape)
        tried = {}
        for key, genes in self._genes.items():
            strides = stride * self._chance(0.6)
            tried[key] = _Genes._make(
                np.clip(
                    gene + (kind == k) * strides * rng.normal(size=gene.shape), -_DECADES, _DECADES
                )
                for k, gene in enumerate(genes)
            )
        bad, tie = self._scores(tried)
        kept = (bad > self._bad) | ((bad == self._bad) & (tie > self._tie))
        self._bad, self._tie = np.where(kept, bad, self._bad), np.where(kept, tie, self._tie)
        for key, genes in self._genes.items():
            for gene, new in zip(genes, tried[key], strict=True):
                gene[kept] = new[kept]

    def regroup(self) -> None:
        """The half that is furthest from failing starts again from the nearest few."""
        order = np.argsort(-self._bad, kind="stable")
        leaders, trailing = order[:_LEADERS], order[_CROWD // 2 :]
        trailing = trailing[self._bad[trailing] < self._bad[leaders[-1]]]
        genes = (gene for genes in self._genes.values() for gene in genes)
        for array in (self._bad, self._tie, *genes, *self._steering.values()):
            array[trailing] = array[np.resize(leaders, len(trailing))]

    def _values(self, genes: dict[Slot, _Genes]) -> dict[Slot, np.ndarray]:
        values = {key: _value(key[1], self._facts[key], own) for key, own in genes.items()}
        for key in values:
            if key[1] == "vector":
                values[key] = self._steered(values[key], values)
        return values

    def _steered(self, vector: np.ndarray, values: dict[Slot, np.ndarray]) -> np.ndarray:
        """At some points, a vector follows the thin axis of a sum of covariances."""
        size = vector.shape[1]
        fitting = [key for key in self._steering if values[key].shape[1] == size]
        if not fitting:
            return vector
        total = sum(self._steering[key] * values[key] for key in fitting)
        total = np.where(np.any(total, axis=(1, 2), keepdims=True), total, np.eye(size))
        leaning = np.linalg.solve(total, vector)
        lengths = [np.linalg.norm(v, axis=1, keepdims=True) for v in (vector, leaning)]
        return leaning * lengths[0] / lengths[1]

    def _sides(self, values: dict[Slot, np.ndarray]) -> list[np.ndarray]:
        """The lines, and then the sides of the given conditions."""
        case = self._case
        if not case.setting.has(*CALCULUS):
            sizes = case.bound | ({("d", "scalar"): case.d} if case.d else {})
            values = {key: constant(size) for key, size in sizes.items()} | values
            return list(map(Floats(case.d, values, case.setting.given.values).value, case.terms))
        if not case.write_out():
            raise Unverifiable("this can't be written out")
        numbers: dict[sp.Symbol, np.ndarray] = {}
        for key, value in values.items():
            numbers.update(
                zip(entries_of(case.used[key]), value.reshape(_CROWD, -1).T, strict=True)
            )
        numbers.pop(sp.S.Zero, None)
        return [_as_column(entries_of(form), numbers) for form in case.forms or []]

    def _scores(self, genes: dict[Slot, _Genes]) -> tuple[np.ndarray, np.ndarray]:
        setting = self._case.setting
        with np.errstate(all="ignore"):
            sides = [
                np.broadcast_to(side, (_CROWD, *side.shape[1:])).reshape(_CROWD, -1)
                for side in self._sides(self._values(genes))
            ]
            count = len(setting.lines)
            bad, tie = self._badness(*sides[:count])
            pairs = zip(sides[count::2], sides[count + 1 :: 2], strict=True)
            for condition, (left, right) in zip(setting.given.conditions, pairs, strict=True):
                signs = [sign for sign in (-1, 0, 1) if holds(condition.label, sign)]
                bad = np.where(np.isin(np.sign(left - right)[:, 0], signs), bad, np.nan)
        return np.where(np.isnan(bad), -np.inf, bad), tie

    def failing(self) -> list[Point]:
        """Some of the failing points. The tamest come first: rounding misleads least there."""
        found = np.flatnonzero(self._bad > 0)
        powers = [gene for genes in self._genes.values() for gene in genes[1:]]
        wildness = sum(abs(gene[found]).max(axis=(1, 2), initial=0) for gene in powers)
        tamest = found[np.argsort(wildness)][: _SUSPECTS_A_ROUND - 1]
        chosen = dict.fromkeys([*tamest, np.argmax(self._bad)]) if len(found) else {}
        values = self._values(self._genes) if chosen else {}
        points = (self._point({key: value[k] for key, value in values.items()}) for k in chosen)
        return [point for point in points if point is not None and point.is_admitted()]

    def _point(self, values: dict[Slot, np.ndarray]) -> Point | None:
        numbers = {}
        for key, value in values.items():
            for symbol, entry in zip(entries_of(self._case.used[key]), value.flat, strict=True):
                if symbol != 0:
                    numbers[symbol] = sp.Rational(f"{entry:.{_DIGITS}g}")
            if key[1] == "scalar" and not self._facts[key].admits(numbers[self._case.used[key]]):
                return None
        return Point(self._case, 0, wide=True).moved(numbers)


def _as_column(entries: list[sp.Expr], numbers: dict[sp.Symbol, np.ndarray]) -> np.ndarray:
    values = [np.broadcast_to(roughly(entry, numbers), _CROWD) for entry in entries]
    return np.stack(values, axis=1)[..., None]


def _value(kind: str, facts: Facts, genes: _Genes) -> np.ndarray:
    scale = 10**genes.scale
    if kind == "scalar":
        return _scalar(facts, genes.entries, scale)
    factor = genes.entries * 10**genes.rows * 10**genes.columns
    if not facts.role:
        return scale * factor
    unit = np.eye(factor.shape[1])
    spread = scale * (factor @ factor.swapaxes(1, 2))
    return spread * (unit if facts.role == "diagonal" else 1 + _RIDGE * unit)


def _scalar(facts: Facts, entry: np.ndarray, scale: np.ndarray) -> np.ndarray:
    low, high = map(float, facts.ends)
    size = abs(entry) * scale
    if np.isfinite(low) and np.isfinite(high):
        value = low + (high - low) * size / (1 + size)
    elif np.isfinite(low) or np.isfinite(high):
        value = low + size if np.isfinite(low) else high - size
    else:
        value = entry * scale
    return np.round(value) if "integer" in facts.traits else value
