"""Keeping the desk in the user's browser, and taking it back after a reload or a restart. See keeper.js."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from kmeans.analysis.codec import from_json, to_json
from kmeans.analysis.project import Pages, is_project, load_project
from kmeans.analysis.sources import File, Points
from kmeans.ui.shell import components, settings
from kmeans.ui.shell.desk import DRAWN, UPLOAD, Desk, Upload, desk
from kmeans.ui.shell.mailbox import Mailbox

KEY = "keeper"


@dataclass(frozen=True)
class _Kept:
    pages: Pages
    upload: tuple[str, str] | None  # its name and version; the bytes go apart
    cleared: tuple[Points, str | None] | None
    heard: int


def _mailbox() -> Mailbox:
    if "mailbox" not in st.session_state:
        st.session_state.mailbox = Mailbox()
    return st.session_state.mailbox


def _post() -> dict[str, Any]:
    """What the browser last said to this session. It says so again on each run, so a stopped run loses nothing."""
    post = (st.session_state.get(KEY) or {}).get("post") or {}
    return post if post.get("token") == _mailbox().token else {}


def is_awaited() -> bool:
    """Whether the page needs work that the browser may still be about to hand back."""
    lacking = {UPLOAD: not desk().upload, DRAWN: not desk().pages.drawing}.get(settings.get("data"), False)
    return lacking and _mailbox().received is not None


def receive(apply_edit: Callable[[dict[str, Any]], None]) -> None:
    box, post, own = _mailbox(), _post(), desk()
    if post and (received := box.received) is not None:
        box.received = None
        if "state" in received:
            _restore(
                own, from_json(received["state"], _Kept, "work that this browser kept"), received.get("file")
            )
    for edit in post.get("edits", []):
        if edit["id"] > own.heard:
            try:
                apply_edit(edit)
            except Exception:
                own.heard = edit["id"]  # or it would fail again on every run
                raise
            own.heard = edit["id"]


def _restore(own: Desk, kept: _Kept, content: bytes | None) -> None:
    """Whatever was done in this session before the browser answered is newer, and stands."""
    own.pages = kept.pages.under(own.pages)
    own.cleared, own.heard = own.cleared or kept.cleared, max(own.heard, kept.heard)
    if kept.upload and content and not own.upload:
        name, version = kept.upload
        source = load_project(content).source if is_project(name, content) else File(name, content)
        own.upload = Upload(name, content, source, version)


def send() -> None:
    box, own = _mailbox(), desk()
    upload = own.upload
    box.offered = {upload.version: upload.content} if upload else {}
    kept = _Kept(
        replace(own.pages, link={}), (upload.name, upload.version) if upload else None, own.cleared, own.heard
    )
    news = {
        "token": box.token,
        "opened": box.received is None,
        "awaited": is_awaited(),
        "state": to_json(kept).decode() if own.has_work else None,
        "file": upload.version if upload else None,
        "heard": own.heard,
        "echo": _post().get("nonce"),
    }
    components.keeper(KEY, news)


def forget() -> None:
    st.session_state.desk = Desk(heard=desk().heard)
    settings.change(typed=None)
    if settings.get("data") in (UPLOAD, DRAWN):
        settings.change(data=None)
