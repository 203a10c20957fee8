"""Whether a table is lines of transactions, and what each of its columns then is."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from kmeans.data.dates import ISO, as_days, date_format
from kmeans.data.transactions import Per
from kmeans.errors import InputError
from kmeans.wording import words_in

MOST_LINES, MOST_COLUMNS = 50_000, 60  # that are looked at
FEWEST_IDS, REPEATS = 10, 1.3  # and the lines that each must have on average
FEW_MEASURES = 6  # a table with more describes things, and is seldom a record of sales
NEARLY = 0.95

# Names only settle what the values leave open. They are matched in lower case, split into words.
_PERSON = re.compile(
    r"cust|client|kund|klant|klient|\buser|usuario|utente|member|buyer|shopper|patient|donor|account|e ?mail"
    r"|müşteri|клиент|покупател|مشتری|عميل|客户|顧客|会员|고객"
)
_ID = re.compile(r"id\b|\b(no|nr|n|num|code|key|ref|name)\b|n[uú]m(b|m)?er|#|код|номер|کد|شماره|号|番号")
_NOT_ID = re.compile(
    r"zip|post(al)? ?code|\bplz\b|\b(year|month|week|days?|hour|minute|age|count|of|per|since|score)\b"
)
_ORDER = re.compile(
    r"order|invoice|receipt|transaction|rechnung|bestell|factur|fattur|pedido|commande|заказ|订单"
)
_QUANTITY = re.compile(
    r"quant|qty|\bunits\b|menge|anzahl|cantidad|qt[eé]|aantal|antal|ilość|adet|колич|تعداد|数量|수량"
)
_PRICE = re.compile(r"price|preis|prix|precio|prezzo|preço|prijs|pris|cena|fiyat|цена|قیمت|单价|単価|단가")
_MONEY = re.compile(
    r"total|amount|sales|revenue|spen[dt]|value|paid|\bsum|betrag|umsatz|gesamt|montant|import[eo]|valor"
    r"|bedrag|kwota|tutar|сумма|مبلغ|金[额額]|금액"
)
_RATE = re.compile(r"%|rate\b|rating|score|percent|discount|rabatt|\bage\b")


class _Lines:
    """The first lines of a table. A sample from all over would break up its orders."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame.iloc[:MOST_LINES, :MOST_COLUMNS]
        self.words = {name: words_in(name) for name in self.frame}
        self.formats = {name: found for name in self.frame if (found := date_format(self.frame[name]))}
        self.others = [name for name in self.frame if name not in self.formats]

    @cached_property
    def codes(self) -> dict[str, np.ndarray]:
        return {name: pd.factorize(column)[0] for name, column in self.frame.items()}

    def named(self, name: str, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.words[name]))

    def count(self, name: str) -> int:
        return int(self.codes[name].max(initial=-1)) + 1

    def numbers(self, name: str) -> np.ndarray | None:
        if self.frame[name].dtype.kind not in "iuf":
            return None
        values = self.frame[name].to_numpy(dtype=float, na_value=np.nan)
        return values[np.isfinite(values)]

    def follows(self, name: str, key: str, least: float = NEARLY) -> bool:
        """Whether lines that share a key share this column too, and not just because most lines do."""
        known = (self.codes[key] >= 0) & (self.codes[name] >= 0)
        keys, values = self.codes[key][known], self.codes[name][known]
        order = np.argsort(keys, kind="stable")
        pairs = np.diff(keys[order]) == 0
        if pairs.sum() < 3:
            return False
        chance = np.square(np.bincount(values) / len(values)).sum()
        return bool((np.diff(values[order])[pairs] == 0).mean() >= chance + least * (1 - chance))

    def is_id(self, name: str) -> bool:
        """Whether the values were handed out, and not measured."""
        values, words = self.numbers(name), self.words[name]
        if _NOT_ID.search(words) or self.count(name) < 2 or (values is not None and (values % 1).any()):
            return False
        if any(pattern.search(words) for pattern in (_QUANTITY, _PRICE, _MONEY)):
            return False
        if _ID.search(words) and not re.search(r"paid|^(no|n|num|number) (?!client)\w", words):
            return True
        if values is None:
            return self.is_coded(name) or bool(_PERSON.search(words))
        return _handed_out(values, sure=bool(_PERSON.search(words) or _ORDER.search(words)))

    def is_coded(self, name: str) -> bool:
        """Whether the cells are like C104 or an email address, and not words."""
        texts = self.frame[name].dropna().iloc[:500].astype("str")
        return bool(texts.str.fullmatch(r"[^\s:]*[\d@][^\s:]*").mean() > NEARLY)

    def repeats(self, name: str) -> bool:
        return bool((self.codes[name] >= 0).sum() >= REPEATS * self.count(name))

    @cached_property
    def ids(self) -> list[str]:
        return [name for name in self.others if self.is_id(name)]

    @cached_property
    def measures(self) -> list[str]:
        numeric = [name for name in self.others if self.numbers(name) is not None]
        return [name for name in numeric if name not in self.ids and self.count(name)]


def _handed_out(values: np.ndarray, sure: bool) -> bool:
    """A measure is common near its common values. How often an ID comes up says nothing of the next one."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 2 * FEWEST_IDS or levels[0] < 1 or levels[-1] > 2**53:
        return False
    steps = np.diff(levels).astype(np.int64)
    alike = len(str(int(levels[0]))) == len(str(int(levels[-1]))) >= 4
    if np.gcd.reduce(steps) % 5 == 0 or not (alike or np.median(steps) == 1):
        return False
    if alike and levels[0] >= 10_000 and counts.mean() >= 3:  # no measure repeats in five digits
        return True
    if counts.max() == 1:
        return bool(steps.max() == 1 or sure)
    logs = np.log(counts) - np.log(counts).mean()
    smooth = logs[1:] @ logs[:-1] > 0.3 * (logs @ logs)
    return bool(not smooth and (sure or alike or levels[0] == 1 or counts.var() > 2 * counts.mean()))


def suggest_per(frame: pd.DataFrame) -> Per | None:
    """A plan, if the table looks like transactions: an ID repeats, beside dates or under a customer's name."""
    if frame.shape[1] > MOST_COLUMNS or len(frame) < REPEATS * FEWEST_IDS:
        return None
    if not any(_PERSON.search(name.lower()) for name in frame) and not _has_dates(frame):
        return None
    lines = _Lines(frame)
    persons = [name for name in lines.ids if lines.named(name, _PERSON) and lines.count(name) >= FEWEST_IDS]
    # In a long export, few customers may come back within its first lines.
    returning = [name for name in persons if lines.repeats(name) or _repeats_later(frame[name])]
    if persons and not returning:  # there is one row for each already
        return None
    candidates = returning
    if not returning and lines.formats and 0 < len(lines.measures) <= FEW_MEASURES:
        # Words that repeat, with no customer in their heading, name products or places.
        coded = [
            name for name in lines.ids if "name" not in lines.words[name].split() or lines.is_coded(name)
        ]
        candidates = [name for name in coded if lines.count(name) >= FEWEST_IDS and lines.repeats(name)]

    def merit(name: str) -> tuple[bool, bool, bool, bool, int]:
        """An order has one date and one customer. A customer has many dates, and a product has one price."""
        return (
            not all(lines.follows(date, name) for date in lines.formats),
            any(lines.follows(name, key) for key in [*lines.ids, *lines.formats] if _finer(lines, key, name)),
            not any(lines.follows(measure, name, 0.5) for measure in lines.measures),
            lines.named(name, _ID),
            lines.count(name),
        )

    return _plan(frame, lines, max(candidates, key=merit)) if candidates else None


def _has_dates(frame: pd.DataFrame) -> bool:
    return any(date_format(column.iloc[:500]) for _, column in frame.items())


def _repeats_later(column: pd.Series) -> bool:
    return len(column) > MOST_LINES and column.count() >= REPEATS * column.nunique()


def _finer(lines: _Lines, key: str, name: str) -> bool:
    return lines.count(key) > 1.1 * lines.count(name)


def plan_per(frame: pd.DataFrame, column: str) -> Per:
    """How to make one row for each value of `column`."""
    if column not in frame:
        raise InputError(f"There is no column “{column}” to group the rows by.")
    first = [column, *(name for name in frame if name != column)]
    return _plan(frame, _Lines(frame[first]), column)


def _plan(frame: pd.DataFrame, lines: _Lines, column: str) -> Per:
    fixed = [name for name in lines.frame if name != column and lines.follows(name, column)]
    # A date of birth stays the same for a customer. Of the rest, an order's date tends to come first.
    dates = sorted((name for name in lines.formats if name != column), key=lambda name: name in fixed)
    date = dates[0] if dates else None
    written = (date_format(frame[date]) or lines.formats[date]) if date else ISO
    order = _order(lines, column, date, fixed)
    measures = [name for name in lines.measures if name not in (column, order)]
    quantity, price, totals = _money(lines, [name for name in measures if name not in fixed], column)
    signed = [name for name in (quantity, *totals) if name and (frame[name] < 0).mean() < 0.3]
    days = as_days(frame[date], written) if date else None
    return Per(
        column,
        date,
        written,
        order,
        quantity if price else None,
        price,
        totals,
        means=tuple(name for name in measures if name not in totals),
        kept=tuple(name for name in fixed if name in lines.others and name not in (*measures, order)),
        cancelled_by=signed[0] if signed else None,
        n_days=0 if days is None else int(np.nanmax(days)) - int(np.nanmin(days)) + 1,
    )


def _order(lines: _Lines, column: str, date: str | None, fixed: list[str]) -> str | None:
    """The column whose every value belongs to one customer and one date."""
    orders = [
        name
        for name in lines.ids
        if name != column and name not in fixed and lines.follows(column, name)
        if date is None or lines.follows(date, name, 0.8)
    ]
    named = [
        n
        for n in lines.ids
        if n != column and lines.named(n, _ORDER) and lines.count(n) > lines.count(column)
    ]
    return max(orders, key=lines.count) if orders else next(iter(named), None)


def _money(lines: _Lines, measures: list[str], column: str) -> tuple[str | None, str | None, tuple[str, ...]]:
    """The quantity, the price that it multiplies, and the columns to add up, with the money first."""
    values = {name: lines.frame[name].dropna() for name in measures if not lines.named(name, _RATE)}
    whole = [name for name in values if not (values[name] % 1).any() and values[name].median() <= 30]
    quantity = next((name for name in values if lines.named(name, _QUANTITY)), None)
    money = [name for name in values if lines.named(name, _MONEY) and name != quantity]
    prices = [name for name in values if lines.named(name, _PRICE) and name not in (*money, quantity)]
    if not money and not prices:  # a price is what stays the same for a product
        products = [name for name in lines.others if name != column and name not in measures]
        rest = [name for name in values if name not in whole and name != quantity]
        prices = [name for name in rest if any(lines.follows(name, key, 0.4) for key in products)]
        money = rest if len(rest) == 1 and not prices else []
    counts = [name for name in whole if name not in money + prices]
    quantity = quantity or (counts[0] if len(counts) == 1 and values[counts[0]].mode()[0] == 1 else None)
    if quantity and prices:
        product = lines.frame[quantity] * lines.frame[prices[0]]
        given = [name for name in values if np.isclose(lines.frame[name], product, rtol=0.01).mean() > NEARLY]
        totals = [name for name in given if name not in (quantity, prices[0])]
        if not totals:
            return quantity, prices[0], (*money, quantity)
        money = totals[:1] + [name for name in money if name != totals[0]]
    return quantity, None, tuple(name for name in (*(money or prices[:1]), quantity) if name)
