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
_FOOTNOTE = r"[*†‡]+|(?<=\s)[a-fnprsuz]{1,3}|[(\[]\w{1,2}[)\]]"
# Up to three words in any script. Only its column can tell whether they are a unit.
_TAIL = r"(?:[^\W\d_]|[°\"″/])[^\s\d,;|]{0,19}[23]?(?: [^\s\d,;|]{1,20}){0,2}"
_NUMBER = re.compile(
    rf"{_BLANK}'?(?P<open>\()?(?P<sign>[-+−–])?{_BLANK}(?P<before>{_MONEY})?{_BLANK}"
    rf"(?P<inner>[-+−–(])?{_BLANK}"
    r"(?P<digits>[0-9](?:[0-9]|[.,٫٬،'’ \xa0\u202f\u2009](?=[0-9]))*\.?|[.,٫][0-9]+)"
    r"(?P<power>[eE][-+]?[0-9]+)?+"
    rf"(?:(?P<minus>[-−])|\+)?{_BLANK}(?:(?P<after>{_MONEY}|{_UNIT})|(?P<note>{_FOOTNOTE})|(?P<tail>{_TAIL}))?"
    rf"{_BLANK}(?P<close>\))?{_BLANK}"
)
_NIL = re.compile(rf"{_BLANK}(?:({_MONEY}){_BLANK}[-–—]|[-–—]{_BLANK}({_MONEY})){_BLANK}")  # accountants' 0
_SIGN = re.compile(_MONEY)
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
    known: bool = True  # the unit is surely one, and not just any word
    footnote: str = ""


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.strip()) is not None


def is_sign(unit: str) -> bool:
    """A currency or a percentage, which a cell's format adds or takes away."""
    return _SIGN.fullmatch(unit) is not None


def same_unit(first: str, second: str) -> bool:
    """Alike but for case or an ending: yr and yrs, Jahr and Jahre."""
    short, long = sorted((unit.lower().rstrip(".") for unit in (first, second)), key=len)
    ending = long.removeprefix(short)
    return long.startswith(short) and (
        not ending
        or (len(short) > 1 and ending == "s")
        or (len(short) > 2 and len(ending) < 3 and ending.isalpha())
    )


def number_form(cell: str) -> Form | None:
    """The form of a number in ASCII digits, or None for anything else."""
    if len(cell) >= 100:
        return None
    if nil := _NIL.fullmatch(cell):
        dash = re.split("[-–—]", cell)[0]
        return Form(template=(_blank(dash) + "0").ljust(len(cell.encode())), unit=nil[1] or nil[2])
    match = _NUMBER.fullmatch(cell)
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
        unit=" ".join(filter(None, (match["before"], match["after"], match["tail"]))),
        known=not match["tail"],
        footnote=match["note"] or "",
    )


def _blank(text: str) -> str:
    return " " * len(text.encode())


def form_of(cell: str) -> Form | None:
    return number_form(cell if cell.isascii() else cell.translate(ASCII_DIGITS))


def value_of(cell: str, decimal: str = ".") -> float | None:
    """One cell's number, whatever its unit."""
    cell = cell.translate(ASCII_DIGITS)
    if not (form := number_form(cell)):
        return None
    pairs = zip(cell.encode(), form.template.encode(), strict=True)
    value = float(bytes(byte if byte in b"0123456789" else put for byte, put in pairs if put != ord(" ")))
    value = round(value * 1000) if form.doubtful and form.mark != decimal else value
    return -value if form.negative else value


def is_number(cell: str) -> bool:
    if cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    return (form := form_of(cell)) is not None and form.known


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)
