"""English alphabetical order, whatever the machine's locale: `_x 10 9 a A b Essen Évry`."""

import unicodedata

# Spaces, punctuation and symbols, in the order of the Unicode Collation Algorithm.
_MARKS = (
    "\t\n\r _-\u2013\u2014,;:!¡?¿.·'\u2018\u2019\"“”«»()[]{}§¶@*/\\&#%‰`^°©®+±÷\u00d7<=>¬|~≤≥¤¢$£¥€"
)
_MARK_RANKS = {mark: rank for rank, mark in enumerate(_MARKS)}
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Letters that sort as others do, though Unicode does not decompose them.
_VARIANTS = str.maketrans(
    {
        "ø": "o\u0338",
        "ł": "l\u0338",
        "đ": "d\u0338",
        "ð": "d\u036f",
        "æ": "a\u036fe",
        "œ": "o\u036fe",
        "ß": "s\u036fs",
    }
)
# Where marks and letters start among the characters of a key.
_FIRST_MARK, _FIRST_LETTER = 1, 0x3000


def _weight(char: str) -> str:
    if char.isalnum():
        return chr(min(_FIRST_LETTER + ord(char), 0x10FFFF))
    return chr(_FIRST_MARK + _MARK_RANKS.get(char, min(len(_MARKS) + ord(char), _FIRST_LETTER - 2)))


_ASCII_WEIGHTS = [_weight(chr(code).lower()) for code in range(128)]


def collation_key(text: str) -> str:
    """Letters decide first, then accents, then case."""
    if text.isascii():
        return f"{text.translate(_ASCII_WEIGHTS)}\0\0{text.swapcase()}"
    letters, accents = "", ""
    for char in unicodedata.normalize("NFKD", text.lower().translate(_VARIANTS)):
        if unicodedata.combining(char):
            accents = accents.ljust(len(letters), "\1") + chr(
                _ACCENTS.find(char) + 2 if char in _ACCENTS else ord(char)
            )
        else:
            letters += _weight(char)
    case = "".join("u" if char.isupper() else "l" for char in text)
    return f"{letters}\0{accents}\0{case}{text}"
