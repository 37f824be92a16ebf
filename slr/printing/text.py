"""Text measured in terminal columns, where an East Asian character takes two."""

import json
import textwrap

from slr.settings import settings


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(printable(text)))


def pad_left(text: str, width: int) -> str:
    return " " * (width - text_width(text)) + text


def pad_right(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def printable(text: str) -> str:
    """The text with line breaks and other control characters spelt as escapes."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)


def wrap(text: str, indent: str = "") -> list[str]:
    """A paragraph, broken where R breaks one: before nine tenths of the line."""
    width = int(0.9 * settings.width) - 1
    lines = textwrap.wrap(text.strip(), width, break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
