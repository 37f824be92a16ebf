"""Short forms of names, as R's abbreviate() makes them."""

from collections import Counter
from collections.abc import Callable, Sequence

# What may go, in order, and whether only from the end of a word. A word's first letter stays.
_PASSES: list[tuple[Callable[[str], bool], bool]] = [
    (lambda char: char in "aeiou", True),
    (lambda char: char in "aeiou", False),
    (str.islower, True),
    (str.islower, False),
    (lambda char: char != " ", False),
]


def _shortened(name: str, length: int) -> str:
    chars = list(name.strip())
    spaces = chars.count(" ")
    for may_go, only_last in _PASSES:
        for i in range(len(chars) - 1, 0, -1):
            is_last = i == len(chars) - 1 or chars[i + 1] == " "
            if (
                len(chars) - spaces > length
                and may_go(chars[i])
                and chars[i - 1] != " "
                and (is_last or not only_last)
            ):
                del chars[i]
    for i in range(len(chars) - 1, 0, -1):
        if len(chars) > length and chars[i] == " ":
            del chars[i]
    return "".join(chars)


def abbreviate(names: Sequence[str], length: int = 4) -> list[str]:
    """Names that would clash get longer until they differ."""
    short = {name: _shortened(name, length) for name in names}
    for longer in range(length + 1, max(map(len, names), default=0) + 1):
        counts = Counter(short.values())
        short |= {
            name: _shortened(name, longer) for name, text in short.items() if counts[text] > 1
        }
    return [short[name] for name in names]
