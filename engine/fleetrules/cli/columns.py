"""Lines text up by its width on a terminal, where 甲 takes two columns and an accent none."""

from collections.abc import Iterable

from fleetrules.wording import printable


def width(text: str) -> int:
    text = printable(text)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def widest(texts: Iterable[str]) -> int:
    return max(map(width, set(texts)))


def flush_left(text: str, size: int) -> str:
    return text + " " * (size - width(text))


def flush_right(text: str, size: int) -> str:
    return " " * (size - width(text)) + text
