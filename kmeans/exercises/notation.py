"""Numbers and points as books print them. What could be read in two ways is refused, with a question."""

import re
import unicodedata
from fractions import Fraction

from kmeans.errors import InputError

Entry = tuple[str, list[str]]  # a point as typed: its name, if any, and its coordinates

_NUMBER = re.compile(r"[+-]?(\d{1,9}([.,]\d{0,9})?|[.,]\d{1,9})(/\d{1,6})?")
_MIXED = re.compile(r"(?<![\w./])(\d{1,9}) +(\d{1,6})/(\d{1,6})(?![\d./])")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!,?\d)")
_NAME = r"(?:[^\W\d]\w* )?[^\s,;()=:]+"  # one word or two
_WORD = r"[^\W\d]\w*"
_SIGNS = str.maketrans("−–‐‒٫،؛⁄[]", "----.,;/()")


def plain(text: str) -> str:
    """Any keyboard's digits, brackets, marks and minus signs as ASCII."""
    if power := re.search(r"\d+[⁻⁰¹²³⁴-⁹]+", text):
        raise InputError(f"Write “{power[0][:30]}” out in full, with no power.")
    text = re.sub(r"(\d{1,9})([¼-¾⅐-⅞])", lambda found: _improper(found[1], *_parts(found[2])), text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return re.sub(r" */ *", "/", re.sub(r"\d", lambda digit: str(int(digit[0])), text)).strip()


def _parts(fraction_sign: str) -> list[str]:
    return unicodedata.normalize("NFKC", fraction_sign).split("⁄")


def _improper(whole: str, top: str, bottom: str) -> str:
    return f"{int(whole) * int(bottom) + int(top)}/{bottom}"


def parse_number(text: str) -> Fraction:
    """3.5, 3,5, 7/2 or 3 1/2."""
    word = _MIXED.sub(lambda found: _improper(*found.groups()), plain(text))
    top, _, bottom = word.replace(",", ".").partition("/")
    if not _NUMBER.fullmatch(word) or int(bottom or 1) == 0:
        raise InputError(
            f"“{text.strip()[:30]}” is not a number such as 3, 3.5 or 7/2 (nine digits at most)."
        )
    return Fraction(top) / int(bottom or 1)


def words_of(text: str) -> list[str]:
    """Of a list such as {A, B and C}."""
    return [word for word in re.findall(r"[^\s,;&(){}]+", plain(text).rstrip(".")) if word.lower() != "and"]


def read_entries(text: str, on_a_line: bool = False) -> list[Entry]:
    """Points in brackets; or a point to a line, as from a spreadsheet; or all on one line."""
    text = plain(text).rstrip(".")
    if dash := re.search(r"[—―] *[\d.]+", text):
        raise InputError(f"Is the dash in “{dash[0][:30]}” a minus sign? Type - if so, or else remove it.")
    text = re.sub(r"[,;]? +and +", "; " if ";" in text else ", ", text)
    text = _unwrapped(text, on_a_line).replace("{", "(").replace("}", ")")
    if re.search(r"\([^()]*\d", text):
        entries = _bracketed(text)
    else:
        _refuse_thousands(text)
        _refuse_named_decimals(text)
        lines = [line for line in text.splitlines() if line.strip()]
        entries = _one_line(text, on_a_line) if len(lines) == 1 else _table(lines)
    for _, fields in entries:
        if padded := next((field for field in fields if re.fullmatch(r"0\d\d", field)), None):
            raise InputError(f"Is “{padded}” part of a larger number? Write thousands as 1000.")
    return entries


def _unwrapped(text: str, on_a_line: bool) -> str:
    """Without the brackets around a whole list: D = {2, 4, 10}, or [[1, 2], [3, 4]]."""
    found = re.fullmatch(r"(?s)(\w+ *[=:] *)?([({])(.*)[)}]", text)
    if not found or re.match(r"[^({]*[)}]", found[3]):  # the first bracket closes before the end
        return text
    name, bracket, inside = found.groups()
    if re.search("[({]", inside):
        return inside
    is_list = bracket == "{" or on_a_line or (not name and len(_fields(inside)) > 2)
    return re.sub(r"\s*\n\s*", " " if "," in inside else "; ", inside.strip()) if is_list else text


def _refuse_thousands(text: str) -> None:
    found = _THOUSANDS.search(text)
    if found and not re.search(r"\d,\d", _THOUSANDS.sub("", text)) and found[0].count(",") == 1:
        raise InputError(
            f"Is “{found[0]}” one number or two? Write {found[0].replace(',', '')}, "
            f"{found[0].replace(',', '.')} or ({found[0].replace(',', ', ')})."
        )


def _refuse_named_decimals(text: str) -> None:
    """A 1,5 is the point (1, 5) or the value 1.5, unless some other point or a header shows which."""
    named = rf"(?<!\w)({_WORD}(?: {_WORD})?)(?: +| *[=:] *)([-+]?\d+)(?:,(\d+))?(?![^\s,;])"
    pairs = [found for found in re.finditer(named, text) if found[3]]
    if pairs and not re.sub(named, "", text).strip(" ,;\r\n"):
        name, first, second = (part[:24] for part in pairs[0].groups())
        raise InputError(
            f"Is “{first},{second}” one number or two? Write {name} {first}.{second} or {name}({first}, {second})."
        )


def _unmixed(text: str) -> str:
    """5 2/3 as 17/3, where something other than a space parts the numbers."""
    if (found := _MIXED.search(text)) and not re.search(r"\d[,;\t]|[,;\t] *[-+.\d]", text):
        raise InputError(
            f"Is “{found[0]}” one number or two? Write {_improper(*found.groups())}, or put a comma between."
        )
    return _MIXED.sub(lambda found: _improper(*found.groups()), text)


def _fields(text: str) -> list[str]:
    """One point's parts. A comma parts them, unless something else already does: then it is a decimal mark."""
    text = _unmixed(text.strip(" ,;\t"))
    if "\t" in text:
        return [field.strip() for field in text.split("\t") if field.strip()]
    others = re.split(r"\s*;\s*|,?\s+,?\s*", text)
    numbers = [field for field in others if re.match(r"[-+.\d]", field)]
    if len(numbers) < 2 or any(re.search(r",.*[,.]|\..*,", field) for field in others):
        return re.split(r"[,;\s]+", text)
    if re.search(r"\d(, | ,)", text) and (doubtful := next((n for n in numbers if "," in n), None)):
        raise _one_or_two(doubtful)
    return others


def _one_or_two(text: str) -> InputError:
    return InputError(
        f"Is “{text[:30]}” one number or two? Put a comma and a space between all values, and write decimals "
        "with a point. Points in the plane go in brackets."
    )


def _bracketed(text: str) -> list[Entry]:
    """A(2, 10) B(5, 8)."""
    pattern = rf"({_NAME})?[ \t=:]*\(([^()]*)\)"
    if stray := re.sub(pattern, "", text).strip(" ,;.\t\r\n"):
        raise InputError(f"“{stray[:30]}” is not a point such as A(2, 10).")
    return [(name, _fields(inside)) for name, inside in re.findall(pattern, text)]


def _named(text: str) -> list[tuple[str, str]]:
    """A=2, B=4; or A: 2, B: 4; or A 2, B 4."""
    pattern = rf"({_NAME})\s*[=:]" if re.search("[=:]", text) else rf"({_WORD}(?: {_WORD})?)(?![^\s,;])"
    stray, *parts = re.split(rf"(?<![^\s,;]){pattern}", text)
    if stray.strip():
        raise InputError(
            f"“{stray.strip(' ,;')[:30]}” has no name, though other points have. Name all or none."
        )
    return list(zip(parts[::2], parts[1::2], strict=True))


def _one_line(text: str, on_a_line: bool) -> list[Entry]:
    text = text.strip(" ,;\t")
    if re.search(rf"[=:]|^{_WORD}[\s,;]", text):
        named = _named(text)
        if len(named) > 1 or len(re.findall(r"[^\s,;]+", named[0][1])) <= (1 if on_a_line else 2):
            return [(name, _fields(value)) for name, value in named]
        text = named[0][1].strip(" ,;\t")  # the name is the whole list's
    text = _unmixed(text)
    mark = next((mark for mark in (";", "\t", r", | ,", " ") if re.search(mark, text)), ",")
    values = [value.strip() for value in re.split(mark, text) if value.strip()]
    pairs = [re.split(r"[,\s]+", value) for value in values]
    if mark in (";", " ") and not on_a_line and all(len(pair) == 2 for pair in pairs):
        return [("", pair) for pair in pairs]
    commas_are_decimal = mark in (";", "\t") or (mark == " " and all("," in value for value in values))
    for value in values:
        if re.search(r"\d\s+[-+.\d]", value) or ("," in value and not commas_are_decimal):
            raise _one_or_two(value)
    return [("", [value]) for value in values]


def _table(lines: list[str]) -> list[Entry]:
    """A point to a line, perhaps under a header; or a line of x and a line of y."""
    if any(re.search("[=:]", line) for line in lines):
        entries = [(name, _fields(value)) for line in lines for name, value in _named(line)]
    else:
        if wrapped := next((line for line in lines[:-1] if re.match(r"[-+.\d].*, *$", line)), None):
            raise InputError(f"Does “{wrapped[:30]}” go on? Join the lines, or remove the last comma.")
        rows = [_fields(line) for line in lines]
        entries = _numbered([_entry(fields) for fields in rows[_has_header(rows) :]])
    if [name.lower() for name, _ in entries] == ["x", "y"] and len(entries[0][1]) == len(entries[1][1]) > 1:
        return [("", [x, y]) for x, y in zip(entries[0][1], entries[1][1], strict=True)]
    return entries


def _entry(fields: list[str]) -> Entry:
    n_words = 0
    while n_words < min(2, len(fields) - 1) and not re.match(r"[-+.\d]", fields[n_words]):
        n_words += 1
    return " ".join(fields[:n_words]), fields[n_words:]


def _numbered(entries: list[Entry]) -> list[Entry]:
    """The first of three numbers is a name only where it counts the lines."""
    counts = [[str(first + line) for line in range(len(entries))] for first in (0, 1)]
    if [fields[0] for name, fields in entries if not name and len(fields) == 3] in counts:
        return [(fields[0], fields[1:]) for _, fields in entries]
    return entries


def _has_header(rows: list[list[str]]) -> bool:
    """A first line of words, unless it looks like a point whose numbers are mistyped."""
    if not rows or not all(re.fullmatch(r"#|[^\W\d]([\w ()%]|-(?!\d))*\.?", cell) for cell in rows[0]):
        return False
    head, (name, values) = rows[0], _entry(rows[1])
    if not name:
        return len(head) >= len(values) or not re.search(r"\d", head[0])
    if [cell[0].lower() for cell in head[-len(values) :]] in (["x"], ["x", "y"], ["x", "x"]):
        return True
    return _shape(" ".join(head).split()[: len(name.split())]) != _shape(name.split())


def _shape(name: list[str]) -> list[str]:
    """The same for names of one series: A and B, P1 and P2, Medicine A and Medicine B."""
    return [re.sub(r"^\w\d*$|\d+$", "#", word) for word in name]
