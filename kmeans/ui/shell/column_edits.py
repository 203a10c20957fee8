"""What a change in the table of columns does. It is applied whichever page is open when it arrives."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any

import streamlit as st

from kmeans.analysis.spec import Spec
from kmeans.data.reading import ReadOptions
from kmeans.data.roles import Role
from kmeans.errors import InputError
from kmeans.ui.shell import current, intake, settings
from kmeans.ui.shell.desk import UPLOAD, desk
from kmeans.wording import quoted


def change_table(change: Callable[[Spec], Spec]) -> None:
    """A change to the upload's rows or columns, after which its axes and placed centres mean nothing."""
    desk().edit(UPLOAD, change)
    if settings.get("data") == UPLOAD:
        settings.change(columns=None)


def reading() -> ReadOptions:
    """The user's choices so far, with any that are still being tried."""
    request = st.session_state.get("request")
    return (request.spec if request and request.upload is desk().upload else desk().spec(UPLOAD)).reading


def set_role(names: Sequence[str], role: Role) -> None:
    former = current.analysis(UPLOAD).columns_that(Role.NAME) if role is Role.NAME else ()
    change_table(lambda spec: spec.with_role(former, Role.IGNORED).with_role(names, role))


def apply(edit: dict[str, Any]) -> None:
    upload, name, value = desk().upload, edit["column"], edit["value"]
    if not upload or upload.version != edit["upload"]:
        return
    match edit["field"]:
        case "role":
            set_role([name], Role(value))
        case "scaling":
            scalings = dict(desk().spec(UPLOAD).scalings) | {name: value}
            change_table(
                lambda spec: replace(spec, scalings=tuple(pair for pair in scalings.items() if pair[1]))
            )
        case "kind":
            # Its role stays as it is on screen, where it was to be clustered.
            if current.analysis(UPLOAD).roles.get(name) is Role.FEATURE:
                set_role([name], Role.FEATURE)
            intake.read_again(reading().with_column(name, kind=value))
        case "codes":
            table = current.analysis(UPLOAD).as_read.table
            intake.read_again(
                reading().with_column(name, missing=_codes(value, table and table.assumed.decimal))
            )


def _codes(text: str, decimal: object) -> tuple[float, ...]:
    words = re.split(r"[;\s]+|,\s+" if decimal == "," else r"[;,\s]+", text.replace("−", "-").strip(" ,;"))
    try:
        codes = tuple(float(word.replace(",", ".")) for word in words if word)
    except ValueError:
        codes = (float("nan"),)
    if not all(map(isfinite, codes)):
        raise InputError(f"Missing codes are numbers, such as 98; 99. {quoted([text])} is not.")
    return codes
