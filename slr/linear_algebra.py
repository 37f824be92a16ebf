"""Matrix products and lengths, all on scipy's BLAS."""

import functools

import numpy as np
from scipy.linalg import blas, lapack

from slr.arrays import Array
from slr.threads import is_worker


def matmul(left: Array, right: Array) -> Array:
    """A matrix product on scipy's BLAS. numpy has its own, and their idle threads compete."""
    if not (left.size and right.size):
        return np.zeros((len(left), right.shape[1]))
    if is_worker():
        # scipy's would keep the other threads waiting, and so would @ for a small result.
        return np.asarray(np.dot(left, right) if len(left) < len(right) else left @ right)
    flip_left, flip_right = not left.flags.f_contiguous, not right.flags.f_contiguous
    a, b = left.T if flip_left else left, right.T if flip_right else right
    product: Array
    if right.shape[1] == 1:
        product = blas.dgemv(1.0, a, right[:, 0], trans=flip_left)[:, None]
    else:
        product = blas.dgemm(1.0, a, b, trans_a=flip_left, trans_b=flip_right)
    return product


def inner_products(block: Array) -> Array:
    """`block @ block.T`, of which only the upper triangle can be relied on."""
    upper: Array
    if is_worker() and len(block) > 8:
        return np.asarray(np.dot(block, block.T))
    is_long_and_thin = len(block) <= 10 and block.shape[1] > 1000 and block.flags.c_contiguous
    if block.size and not is_long_and_thin:
        upper = (
            blas.dsyrk(1.0, block.T, trans=1)
            if block.flags.c_contiguous
            else blas.dsyrk(1.0, block)
        )
        return upper
    # On so few columns, dot products beat the routine made for this.
    upper = np.zeros((len(block), len(block)))
    for j, column in enumerate(block):
        upper[j, j:] = np.dot(block[j:], column) if is_worker() else np.vecdot(block[j:], column)
    return upper


def squared_length(vector: Array) -> float:
    return float(np.dot(vector, vector) if is_worker() else blas.ddot(vector, vector))


def symmetric(upper: Array) -> Array:
    size = len(upper)
    return np.where(
        _upper_mask(size, size) if size <= 32 else ~np.tri(size, k=-1, dtype=bool), upper, upper.T
    )


def norms(matrix: Array, axis: int = 0) -> Array:
    """Euclidean lengths that neither overflow nor underflow."""
    if matrix.size < 1000:
        few: Array = np.hypot.reduce(matrix, axis, initial=0.0)
        return few
    squares: Array = np.einsum("ij,ij->i" if axis else "ij,ij->j", matrix, matrix)
    lengths: Array = np.sqrt(squares)
    extreme = np.flatnonzero(~((lengths > 1e-140) & (lengths < 1e140)))
    lengths[extreme] = np.hypot.reduce(matrix.take(extreme, axis=1 - axis), axis=axis, initial=0.0)
    return lengths


@functools.lru_cache(maxsize=64)
def _upper_mask(rows: int, columns: int) -> Array:
    return np.asfortranarray(np.triu(np.ones((rows, columns))))


def triangularise(matrix: Array) -> Array:
    """The R of a Householder QR. `matrix` is overwritten."""
    rows, width = min(matrix.shape), matrix.shape[1]
    if rows == 0:
        return np.zeros((0, width))
    if width <= 32:
        upper: Array = lapack.dgeqrf(matrix, overwrite_a=True)[0][:rows] * _upper_mask(rows, width)
        return upper
    packed: Array = lapack.dgeqrt(min(32, rows), matrix, overwrite_a=True)[0]
    return np.triu(packed[:rows])
