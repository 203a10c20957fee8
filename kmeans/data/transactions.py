"""From lines of transactions to one row for each customer."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.data.dates import ISO, as_days, date_format, written_day
from kmeans.errors import InputError
from kmeans.wording import counted, quoted, rounded

RECENCY, ORDERS, LINES, AMOUNT = "days since last", "orders", "lines", "amount"


@dataclass(frozen=True)
class Per:
    """How to make one row for each value of `column`. The other names are columns too."""

    column: str
    date: str | None = None
    date_format: str = ISO  # for strptime; a later file keeps it unless it is plainly written otherwise
    order: str | None = None  # without it, the lines of one date and time are an order
    quantity: str | None = None  # with `price`, it makes the amount
    price: str | None = None
    totals: tuple[str, ...] = ()
    means: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()  # classes that stay the same for an ID, such as its country
    cancelled_by: str | None = None  # a line is a cancellation where this is negative
    n_days: int = 0  # that the first file covered

    def __post_init__(self) -> None:
        if (self.quantity is None) != (self.price is None):
            raise InputError("An amount needs both a quantity and a price.")
        if self.column in self.columns[1:]:
            raise InputError(f"“{self.column}” cannot both name the rows and be summed up in them.")
        codes = re.findall("%(.?)", self.date_format)
        readable = len(codes) == len(set(codes)) >= 3 and set(codes) <= set("aAbBdfHImMpSyYzZ")
        if self.n_days < 0 or not (readable or self.date_format == ISO):
            raise InputError("The grouping's dates are described in a way that cannot be used.")

    @property
    def columns(self) -> list[str]:
        """Those that a file must have."""
        single = [self.column, self.date, self.order, self.quantity, self.price, self.cancelled_by]
        return [name for name in (*single, *self.totals, *self.means) if name is not None]


@dataclass(frozen=True, eq=False)
class Grouped:
    frame: pd.DataFrame
    features: tuple[str, ...]
    describing: tuple[str, ...]
    label: str
    notes: tuple[str, ...]


def id_codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """A number for each line's ID, or −1 for none, and the IDs as text. 17850.0 is "17850"."""
    codes, values = pd.factorize(column)
    texts = pd.Index(values).astype("str").str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    merged, names = pd.factorize(texts.where(texts != ""))
    return np.append(merged, -1)[codes], names


def group_rows(frame: pd.DataFrame, per: Per) -> Grouped:
    """One row for each ID, in order of first appearance. Recency counts back from this table's last date."""
    if lacking := [name for name in dict.fromkeys(per.columns) if name not in frame]:
        raise InputError(f"The file lacks {quoted(lacking, 10)}, which its lines are grouped by.")
    codes, ids = id_codes(frame[per.column])
    if len(ids) == 0:
        raise InputError(f"No line has a value in “{per.column}”, so the lines cannot be grouped by it.")
    cancelled = _numbers(frame, per.cancelled_by) < 0 if per.cancelled_by else np.zeros(len(frame), bool)
    buyers = np.where(cancelled, -1, codes)

    def by_id(values: object, owners: np.ndarray = codes) -> "pd.api.typing.SeriesGroupBy":
        groups = pd.Categorical.from_codes(owners, pd.RangeIndex(len(ids)))
        return pd.Series(values).groupby(groups, observed=False)

    date_notes: list[str] = []
    made, days = {}, None
    if per.date:
        days, date_notes = _read_days(frame[per.date], per)
        # Whoever only cancelled last bought before the file begins.
        last = by_id(days, buyers).max().mask(by_id(days, buyers).size() == 0, np.nanmin(days))
        made[RECENCY] = np.floor(np.nanmax(days)) - np.floor(last)
    if per.order or per.date:
        orders = id_codes(frame[per.order])[0] if per.order else pd.factorize(days)[0]
        made[ORDERS] = by_id(np.where(orders < 0, -1 - np.arange(len(frame)), orders), buyers).nunique()
    else:
        made[LINES] = by_id(buyers, buyers).size()
    sums = {f"total {name}": _numbers(frame, name) for name in per.totals}
    if per.quantity and per.price:
        sums = {AMOUNT: _numbers(frame, per.quantity) * _numbers(frame, per.price), **sums}
    made |= {name: _tidy(by_id(values).sum(min_count=1)) for name, values in sums.items()}
    # Recency, frequency and money are the usual three. The rest would mostly repeat them, so it describes.
    n_features = len(made) - max(0, len(sums) - 1) if sums else len(made) + len(per.means)
    made |= {f"mean {name}": by_id(_numbers(frame, name), buyers).mean() for name in per.means}
    kept = {name: by_id(frame[name].array).first() for name in per.kept if name in frame}

    table = {per.column: ids.array}
    for name, values in [*made.items(), *kept.items()]:
        while name in table:
            name = f"k-means {name}"
        table[name] = values.array
    grouped, names = pd.DataFrame(table), tuple(table)[1:]
    notes = _notes(per, codes, cancelled, next(iter(sums.values()), None)) + date_notes
    return Grouped(grouped, names[:n_features], names[n_features:], per.column, tuple(notes))


def _numbers(frame: pd.DataFrame, name: str) -> np.ndarray:
    if frame[name].dtype.kind not in "iuf" and frame[name].notna().any():
        raise InputError(f"The column “{name}” should hold numbers, but it holds text.")
    return frame[name].to_numpy(dtype=float, na_value=np.nan)


def _tidy(sums: pd.Series) -> pd.Series:
    """A purchase less its cancellation is 0, and not 1e-14."""
    typical = sums.abs().median()
    return sums.round(10 - int(np.log10(typical))) + 0.0 if 1e-100 < typical < 1e100 else sums


def _read_days(column: pd.Series, per: Per) -> tuple[np.ndarray, list[str]]:
    written = date_format(column, per.date_format)
    if written is None or column.isna().all():
        raise InputError(f"The column “{per.date}” should hold dates, but they cannot be read.")
    days = as_days(column, written)
    first, last = np.nanquantile(days, [0.01, 0.99], method="nearest")
    days[days > last + max(365, last - first)] = np.nan  # one mistyped year would make everyone look lapsed
    start, end = np.nanmin(days), np.nanmax(days)
    notes = [
        f"The dates run from {written_day(start)} to {written_day(end)}. Days are counted back from the last."
    ]
    if n_undated := int(np.isnan(days).sum()):
        notes.append(f"No usable date in {counted(n_undated, 'line')}: they count in everything but recency.")
    n_days = int(end) - int(start) + 1
    if per.n_days and not 2 / 3 <= n_days / per.n_days <= 3 / 2:
        notes.append(
            f"This file covers {counted(n_days, 'day')} and the first covered {per.n_days:,}, so orders and "
            "totals do not compare. Export a period of the same length."
        )
    return days, notes


def _notes(per: Per, codes: np.ndarray, cancelled: np.ndarray, money: np.ndarray | None) -> list[str]:
    def worth(lines: np.ndarray) -> str:
        return "" if money is None else f", worth {rounded(np.nansum(money[lines]))}"

    named, n_ids = codes >= 0, int(codes.max()) + 1
    notes = [
        f"{counted(int(named.sum()), 'line')} became {counted(n_ids, 'row')}, one for each “{per.column}”."
    ]
    if per.quantity:
        notes.append(f"The amount is “{per.quantity}” × “{per.price}”, added up.")
    if not named.all():
        notes.append(
            f"Left out for having no “{per.column}”: {counted(int((~named).sum()), 'line')}{worth(~named)}."
        )
    if (ours := cancelled & named).any():
        others = int((cancelled & ~named).sum())
        notes.append(
            f"Cancellations (a negative “{per.cancelled_by}”): {counted(int(ours.sum()), 'line')}{worth(ours)}. "
            "They are taken off the totals, and count neither as orders nor as the last date."
            + (f" Another {others:,} had no “{per.column}”." if others else "")
        )
    if n_only := n_ids - np.count_nonzero(np.bincount(codes[named & ~cancelled])):
        notes.append(
            f"Nothing but cancellations in {counted(int(n_only), 'row')}: no orders, and the longest wait."
        )
    if money is not None and (n_unknown := int(np.isnan(money[named]).sum())):
        notes.append(f"No amount in {counted(n_unknown, 'line')}: they add nothing to the total.")
    return notes
