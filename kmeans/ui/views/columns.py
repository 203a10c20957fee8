"""The one table of columns: what each holds, and what is done with it."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.data.checkup import histogram
from kmeans.data.roles import Column, Role
from kmeans.data.scaling import SCALINGS, Measure
from kmeans.errors import InputError
from kmeans.ui.shell import column_edits, components, controls, current
from kmeans.ui.shell.desk import UPLOAD, desk
from kmeans.ui.shell.text import say
from kmeans.wording import as_in_column, counted, rounded

PAGE = 40  # columns in sight at once
ROLES = {
    Role.FEATURE: "Cluster on",
    Role.CATEGORY: "Describe",
    Role.NAME: "Name the rows",
    Role.IGNORED: "Leave out",
}
KINDS = {"numbers": "Numbers", "text": "Text"}


@dataclass(frozen=True)
class _Choice:
    value: str
    options: dict[Any, str] | None = None  # None where the value is only shown


@dataclass(frozen=True)
class _Line:
    name: str
    why: str
    range: str
    bars: list[int]  # heights, in percent
    gaps: str
    clustered: bool = False
    role: _Choice | None = None
    scaling: _Choice | None = None
    kind: _Choice | None = None
    codes: str | None = None


def table_of_columns(analysis: Analysis) -> None:
    roles, upload = analysis.roles, desk().upload if current.dataset_name() == UPLOAD else None
    names = _in_sight(list(roles), editable=bool(upload))
    table = analysis.suggested.table
    judged = {column.name: column for column in table.columns} if table else {}
    try:
        measures = {measure.name: measure for measure in analysis.prepared.recipe.measures}
    except InputError:  # it has been said above, and this table is where to mend it
        measures = {}
    lines = [
        _with_choices(
            line, analysis, roles[line.name], measures.get(line.name), judged.get(line.name), bool(upload)
        )
        for line in _facts(analysis, tuple(names))
    ]
    components.column_table([lines, desk().heard, upload and upload.version])


def _in_sight(names: list[str], editable: bool) -> list[str]:
    """A wide table is searched, shown a page at a time, and given a role all at once."""
    if len(names) <= PAGE:
        return names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = (
            st.text_input("Find columns", width=240, **controls.jotted("find columns", current.scratch()))
            .strip()
            .casefold()
        )
        found = [name for name in names if search in name.casefold()]
        pages = {
            first: f"{first + 1:,} to {min(first + PAGE, len(found)):,}"
            for first in range(0, len(found), PAGE)
        }
        first = current.scratch().get("first column", 0)
        first = first if first in pages else 0
        if len(pages) > 1:
            turn = controls.one_of(
                "page", pages, first, lambda to: current.scratch().update({"first column": to})
            )
            st.selectbox(f"Of {len(found):,}", width=170, **turn)
        if editable and found:
            roles = [role for role in ROLES if role is not Role.NAME]
            key = controls.mirror("all roles", None, lambda role: column_edits.set_role(found, role))
            st.selectbox(f"Role of all {len(found):,}", roles, None, ROLES.__getitem__, key, width=190)
    say("" if found else "No column has that in its name.", tone="quiet")
    return found[first : first + PAGE]


@stage()
def _facts(analysis: Analysis, names: tuple[str, ...]) -> list[_Line]:
    lines, frame = [], analysis.suggested.frame
    for name in names:
        counts, n_gaps = histogram(frame[name]), int(frame[name].isna().sum())
        bars = [ceil(100 * count / max(counts)) for count in counts]
        lines.append(_Line(name, "", _range(frame[name]), bars, f"{n_gaps:,}" if n_gaps else ""))
    return lines


def _range(column: pd.Series) -> str:
    if column.dtype.kind not in "iuf":
        return counted(column.nunique(), "value")
    low, high = column.min(), column.max()
    return (
        "" if pd.isna(low) else " to ".join(dict.fromkeys(as_in_column(map(rounded, (low, high)), low, high)))
    )


def _with_choices(
    line: _Line,
    analysis: Analysis,
    role: Role,
    measure: Measure | None,
    judged: Column | None,
    editable: bool,
) -> _Line:
    line = replace(line, clustered=role is Role.FEATURE)
    treatment = (
        measure.title if measure else "As categories" * (line.clustered and not (judged and judged.numeric))
    )
    if not editable:
        return replace(line, role=_Choice(ROLES[role]), scaling=_Choice(treatment))
    own = dict(analysis.spec.scalings).get(line.name, "")
    scalings = {"": f"As the rest ({SCALINGS[analysis.spec.scaling]})" if own else treatment, **SCALINGS}
    line = replace(
        line, role=_Choice(role, ROLES), scaling=_Choice(own, scalings) if measure else _Choice(treatment)
    )
    if not judged:
        return line
    return replace(
        line,
        why="" if judged.role is role is Role.FEATURE else judged.reason,
        kind=_Choice("numbers" if judged.numeric else "text", KINDS),
        codes="; ".join(f"{code:.12g}" for code in judged.codes) if judged.numeric else None,
    )
