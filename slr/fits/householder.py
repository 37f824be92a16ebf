"""The fields `qr` and `effects`, which expose the particular QR that R makes.

A fit does not need that QR, so it is made, from the whole model matrix, only for these.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from slr.arrays import Array
from slr.engine.problem import Problem
from slr.engine.reduction import Block
from slr.engine.triangle import Triangle
from slr.results.containers import Table
from slr.results.records import Fields
from slr.results.values import unnamed
from slr.settings import Room, checked_size


def _weighted_matrix(problem: Problem) -> Array:
    checked_size("values", problem.columns.row_count, problem.columns.width, room=Room.TABLE)
    whole = Block(problem.columns, slice(None), problem.weights)
    return whole.weighted(problem.columns.block(whole.rows)).T[problem.counted_rows]


def _reflections(matrix: Array) -> tuple[Array, Array]:
    if not matrix.size:
        return matrix, np.empty(0)
    packed, scales, *_ = lapack.dgeqrf(matrix, lwork=64 * matrix.shape[1])
    return packed, scales


def qr_fields(
    problem: Problem, triangle: Triangle, names: Sequence[str], labels: pd.Index
) -> Fields[object]:
    order = [*triangle.kept, *triangle.dropped]
    packed, scales = _reflections(_weighted_matrix(problem)[:, order])
    # R keeps each reflection times its scale.
    packed[:, : len(scales)] *= np.where(np.tri(len(packed), len(scales), -1), scales, 1)
    fields = {
        "qr": Table(packed, labels[problem.counted_rows], [names[j] for j in order]),
        "qraux": unnamed(scales),
        "pivot": unnamed(order) + 1,
        "tol": problem.tolerance,
        "rank": triangle.rank,
    }
    return Fields(fields)


def all_effects(problem: Problem, triangle: Triangle, response_column: int) -> Array:
    matrix = _weighted_matrix(problem)
    effects = matrix[:, [response_column]]
    if triangle.rank:
        effects = lapack.dormqr("L", "T", *_reflections(matrix[:, triangle.kept]), effects, 64)[0]
    return effects[:, 0]
