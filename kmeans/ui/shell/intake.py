"""Bringing a table, a photo or a project in. One that cannot be read changes nothing but the message."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from threading import Event

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.project import Pages, is_project, load_project
from kmeans.analysis.sources import Drawing, Example, File
from kmeans.analysis.spec import Spec
from kmeans.data.photos import is_photo
from kmeans.data.reading import ReadOptions
from kmeans.errors import InputError
from kmeans.ui.shell import current, settings
from kmeans.ui.shell.desk import DRAWN, UPLOAD, Upload, desk
from kmeans.ui.shell.progress import working


@dataclass(frozen=True, eq=False)
class Request:
    """A table to read. It waits in the session, so that it arrives whichever page is open by then."""

    upload: Upload
    spec: Spec
    pages: Pages | None = None  # a project's
    dataset: str = field(default_factory=lambda: settings.get("data"))  # choosing another drops the request
    dropped: Event = field(default_factory=Event)


@dataclass
class Failure:
    message: str
    retry: Upload | None = None  # a new file, which other settings may read
    shown_at: tuple[str, str] | None = None  # the page and dataset; it is forgotten when either changes


def _place() -> tuple[str, str]:
    return st.session_state.page_shown, settings.get("data")


def _replace_request(new: Request | None) -> None:
    if old := st.session_state.get("request"):
        old.dropped.set()
    st.session_state.request = new


def take(name: str, content: bytes, reading: ReadOptions | None = None) -> None:
    if not is_project(name, content):
        upload = Upload(name, content, File(name, content))
        return _replace_request(Request(upload, Spec(reading or ReadOptions())))
    try:
        project = load_project(content)
    except InputError as error:
        st.session_state.failure = Failure(f"“{name}” could not be opened. {error}")
        return _replace_request(None)
    return _replace_request(Request(Upload(name, content, project.source), project.spec, project.pages))


def read_again(reading: ReadOptions) -> None:
    if upload := desk().upload:
        _replace_request(Request(upload, Spec(reading)))


def finish_reading() -> None:
    state = st.session_state
    if (failure := state.get("failure")) and failure.shown_at not in (None, _place()):
        del state.failure
    if not (request := state.get("request")) or request.dataset != settings.get("data"):
        return _replace_request(None)
    is_new, failure = request.upload is not desk().upload, None
    try:
        with working("Reading the table…") as tick:
            # A stopped run reads on, and the next takes its result, unless the file is no longer wanted.
            def progress(done: float | None = None) -> None:
                if request.dropped.is_set():
                    tick()

            Analysis(request.upload.source, request.spec, lambda _: nullcontext(progress)).as_read  # noqa: B018
    except Exception as error:
        if not isinstance(error, InputError):
            del state.request  # or it would fail again on every run
            raise
        message = f"“{request.upload.name}” could not be read{'' if is_new else ' that way'}. {error}"
        has_settings = is_new and not request.pages and not is_photo(request.upload.content)
        failure = Failure(message, request.upload if has_settings else None)
    else:
        (_adopt if is_new else _adopt_reading)(request)
    state.failure = failure
    del state.request
    return None


def failure() -> Failure | None:
    """To be shown now."""
    if found := st.session_state.get("failure"):
        found.shown_at = _place()
    return found


def _adopt_reading(request: Request) -> None:
    desk().edit(UPLOAD, lambda spec: Analysis(request.upload.source, spec).read_as(request.spec.reading).spec)
    settings.change(columns=None)  # and with it the axes and placed centres


def _adopt(request: Request) -> None:
    own, source, saved = desk(), request.upload.source, request.pages or Pages()
    name = source.id if isinstance(source, Example) else DRAWN if isinstance(source, Drawing) else UPLOAD
    if name == UPLOAD:
        own.upload = request.upload
    if saved.drawing and own.pages.drawing not in ((), saved.drawing):
        own.cleared = own.pages.drawing, None
    own.pages = own.pages.under(saved)
    own.pages.specs[name] = request.spec
    if saved.link:
        settings.restore(saved.link)
    else:
        settings.change(data=name, **current.settings_of(request.spec))
