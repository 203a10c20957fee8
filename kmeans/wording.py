"""Numbers and lists as they are written in sentences."""

import re
from collections.abc import Iterable
from math import floor, isfinite, log10


def number(value: float, digits: int = 4) -> str:
    """About `digits` significant digits, with no exponent for everyday sizes: 902.0, 1,261, 0.01250."""
    if not isfinite(value):
        return "–"
    if value == 0:
        return "0"
    size = floor(log10(abs(value)))
    return f"{value:,.{max(0, digits - 1 - size)}f}" if -5 <= size < 15 else f"{value:.{digits - 1}e}"


def rounded(value: float, digits: int = 3) -> str:
    """For reading, with no trailing zeros: 4.5, 902, 1,261, 53,210, 1.25M."""
    for size, mark in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1e15:
            return rounded(value / size, digits) + mark
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def apart(first: float, second: float, digits: int = 4) -> tuple[str, str]:
    """Two numbers with as many digits as it takes to tell them apart, within reason."""
    for more in range(digits, digits + 8):
        if number(first, more) != number(second, more):
            return number(first, more), number(second, more)
    return number(first, digits), number(second, digits)


def may_be_years(low: float, high: float) -> bool:
    return bool(low >= 1700 and high <= 2100)


def as_in_column(texts: Iterable[str], low: float, high: float) -> list[str]:
    """Written numbers of a column whose values span `low` to `high`. Years take no comma."""
    return [text.replace(",", "") if may_be_years(low, high) else text for text in texts]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(fraction: float) -> str:
    """A percentage that never rounds a few to none, or most to all."""
    return "under 1%" if 0 < fraction < 0.005 else "over 99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"


def listed(items: Iterable[object], most: int = 5) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(items: Iterable[object], most: int = 5) -> str:
    """A list of the user's names or cells, each cut short."""
    return listed(
        (f"“{isolated(text if len(text) <= 50 else text[:49] + '…')}”" for text in map(str, items)), most
    )


def words_in(name: str) -> str:
    """A column's name in lower case, with its words set apart: pickupLat_2 is "pickup lat 2"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z\d])|[_.-]", " ", name).lower().split())


def isolated(name: str) -> str:
    """A name that may run right to left, kept from reordering the numbers around it."""
    right_to_left = any("\u0590" <= letter <= "\u08ff" or "\ufb1d" <= letter <= "\ufeff" for letter in name)
    return f"\u2068{name}\u2069" if right_to_left else name
