"""What one cell spells: a number, a missing value or a word."""

import re
from typing import NamedTuple

_MISSING = re.compile(
    r"|n[./]?[ad]\.?|-?nan|nat|[(<]?(na|null|blank)[)>]?|none|nil|missing|unknown|not available|no data|\\n"
    r"|k\.a\.|n\.v\.|[-–—−?.…:*]+|#(n/?a|nv|div/0!|value!|ref!|num!|name\?|null!)|نامشخص|ندارد",
    re.IGNORECASE,
)
ASCII_DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩０１２３４５６７８９．，－％", "0123456789" * 3 + ".,-%")

_BLANK = r"[\s\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff]*+"
_MONEY = (
    r"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[¢-¥\u20a0-\u20bf﷼]|[%٪‰]|USD|EUR|GBP|JPY|CNY|RMB|INR"
    r"|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|BRL|MXN|ZAR|AED|SAR|IRR|KRW|SGD|HKD"
    r"|Rs\.?|Rp\.?|[Kk]r\.?|Fr\.|zł|Kč|Ft|TL|ریال|ريال|تومان|دلار|یورو|درهم|درصد"
)
_UNIT = (
    r"(?i:dollars?|euros?|pounds?|rials?|tomans?|rupees?|yen|yuan|percent|pct|years?|yrs?|months?|days?"
    r"|hours?|kg|lbs?|km/h|mph|kwh)|[mck]m[²2]?|m²?|mg|g|ml|min|°[CF]?"
)
_NUMBER = re.compile(
    rf"{_BLANK}'?(?P<open>\()?(?P<sign>[-+−–])?{_BLANK}(?P<before>{_MONEY})?{_BLANK}"
    rf"(?P<inner>[-+−–(])?{_BLANK}"
    r"(?P<digits>[0-9](?:[0-9]|[.,٫٬،'’ \xa0\u202f\u2009](?=[0-9]))*\.?|[.,٫][0-9]+)"
    r"(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?P<minus>[-−])?{_BLANK}(?P<after>{_MONEY}|{_UNIT})?{_BLANK}(?P<close>\))?{_BLANK}"
)
# Thousands in threes, or in the Indian way, with one mark throughout.
_WHOLE = re.compile(r"[0-9]*|[1-9][0-9]{0,2}(\D)(?:(?:[0-9]{3}\1)*|(?:[0-9]{2}\1)*)[0-9]{3}")
_DOUBTFUL = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
OTHER_MARK = {".": ",", ",": "."}


class Form(NamedTuple):
    """How a number is written. Cells that differ only in their digits share one."""

    template: str = ""  # byte for byte with the cell: its plain spelling, with a space where a byte goes
    negative: bool = False
    mark: str = ""  # the decimal mark that it proves, or if doubtful the mark that it holds
    doubtful: bool = False  # 1.234 or 1,234; the template reads the mark as decimal
    grouped: bool = False
    unit: str = ""


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.strip()) is not None


def number_form(cell: str) -> Form | None:
    """The form of a number in ASCII digits, or None for anything else."""
    match = _NUMBER.fullmatch(cell) if len(cell) < 100 else None
    if not match or bool(match["close"]) != bool(match["open"] or match["inner"] == "("):
        return None
    digits, power = match["digits"], match["power"] or ""
    last = max(map(digits.rfind, ".,٫"))
    if last >= 0 and _WHOLE.fullmatch(digits[:last]) and digits[last] not in digits[:last]:
        if not (digits[last + 1 :] or "0").isdigit():
            return None
        whole, mark = digits[:last], digits[last].replace("٫", "")
    elif _WHOLE.fullmatch(digits):
        whole, mark = digits, OTHER_MARK.get(digits[last], "") if last >= 0 else ""
    else:
        return None
    template = _blank(cell[: match.start("digits")]) + "".join(c if c.isdigit() else _blank(c) for c in whole)
    if whole != digits:
        template += ".".ljust(len(digits[last].encode())) + digits[last + 1 :]
    return Form(
        template=(template + power).ljust(len(cell.encode())),
        negative=any(match[part] not in (None, "+") for part in ("open", "sign", "inner", "minus")),
        mark="" if power and mark == "." else mark,
        doubtful=not power and bool(_DOUBTFUL.fullmatch(digits)),
        grouped=bool(whole) and not whole.isdigit(),
        unit=" ".join(filter(None, (match["before"], match["after"]))),
    )


def _blank(text: str) -> str:
    return " " * len(text.encode())


def is_number(cell: str) -> bool:
    plain = cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit()
    return plain or number_form(cell.translate(ASCII_DIGITS)) is not None


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)
