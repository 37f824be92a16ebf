"""Compact letter displays, by Piepho's (2004) method: insert, absorb, then sweep."""

import itertools
import string

import numpy as np
import numpy.typing as npt


def letter_sets(differs: npt.NDArray[np.bool_], decreasing: bool = False) -> list[set[int]]:
    """The groups that carry each letter. `differs` is a symmetric matrix, a row for each group.

    Two groups share a letter exactly when they do not differ. The first letter goes to the first
    group, or the last letter does if `decreasing`.
    """
    sets = [set(range(len(differs)))]
    for first, second in np.argwhere(np.triu(differs, 1)).tolist():
        sets = _separated(sets, first, second)
    sets.sort(key=len)
    for members in sets:
        _sweep(members, [other for other in sets if other is not members])
    sets.sort(key=len)
    return sorted(filter(None, sets), key=min, reverse=decreasing)


def compact_letters(differs: npt.NDArray[np.bool_], decreasing: bool = False) -> list[str]:
    """The letters of each group, such as "ab". After z and Z they go on as .a, .b and so on."""
    sets = letter_sets(differs, decreasing)
    names = ("." * dots + letter for dots in itertools.count() for letter in string.ascii_letters)
    named = list(zip(names, sets))
    return [
        "".join(name for name, members in named if group in members)
        for group in range(len(differs))
    ]


def _separated(sets: list[set[int]], first: int, second: int) -> list[set[int]]:
    """Split each set that holds both groups in two, and drop a part that another set covers."""
    pair = {first, second}
    whole = [members for members in sets if not pair <= members]
    parts = [members - {second} if pair <= members else members for members in sets]
    parts += [members - {first} for members in sets if pair <= members]
    return [part for part in parts if not any(part < members for members in whole)]


def _sweep(members: set[int], others: list[set[int]]) -> None:
    """Take out each group that other letters already join to all the rest."""
    for group in sorted(members):
        if members <= set().union(*(other for other in others if group in other)):
            members.remove(group)
