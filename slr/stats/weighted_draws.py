"""Drawing items with unequal chances, so that the same uniforms pick the same items as in R."""

import numpy as np

from slr.arrays import Array


def without_replacement(shares: Array, uniforms: Array) -> Array:
    """For each uniform, the place that far along the running total of the shares still left.

    The shares are the leaves of a tree of sums, in which node k has the children 2k and 2k + 1.
    """
    levels = [np.pad(shares, (0, 2 ** (len(shares) - 1).bit_length() - len(shares)))]
    while len(levels[-1]) > 1:
        levels.append(levels[-1][::2] + levels[-1][1::2])
    sums, first_leaf = [0.0, *np.concatenate(levels[::-1]).tolist()], len(levels[0])
    places = []
    for uniform in uniforms.tolist():
        node, target = 1, uniform * sums[1]
        while node < first_leaf:
            node *= 2
            if not sums[node] or (target > sums[node] and sums[node + 1]):
                target -= sums[node]
                node += 1
        places.append(node - first_leaf)
        sums[node] = 0.0
        # Adding afresh keeps small shares exact, where subtracting would leave rounding.
        while node := node // 2:
            sums[node] = sums[2 * node] + sums[2 * node + 1]
    return np.array(places, dtype=np.int64)


def falling_order(keys: list[float]) -> Array:
    """A textbook heapsort, because the way it leaves ties decides which item a draw picks."""
    heap = list(range(len(keys)))

    def sink(place: int, size: int) -> None:
        while (child := 2 * place + 1) < size:
            if child + 1 < size and keys[heap[child + 1]] < keys[heap[child]]:
                child += 1
            if keys[heap[place]] <= keys[heap[child]]:
                return
            heap[place], heap[child], place = heap[child], heap[place], child

    for place in reversed(range(len(heap) // 2)):
        sink(place, len(heap))
    for size in reversed(range(1, len(heap))):
        heap[0], heap[size] = heap[size], heap[0]
        sink(0, size)
    return np.array(heap, dtype=np.int64)
