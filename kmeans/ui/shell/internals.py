"""Every use of a name that Streamlit does not promise to keep. Check each when raising its version."""

import sys
from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import Any

from streamlit import net_util, runtime
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx
from streamlit.web import skills
from streamlit.web.server.starlette import starlette_gzip_middleware

# Streamlit knows a file over 1 MB by three samples of it, and would hand out another's that matches in those.
memory_media_file_storage._PARTIAL_HASH_THRESHOLD = sys.maxsize  # type: ignore[misc]
# It would gzip each download, which takes several times as long as making it.
starlette_gzip_middleware._STARLETTE_HANDLES_MEDIA_AND_RANGE = False  # type: ignore[misc]
# It would ask an outside service for this machine's public address, when a WebSocket comes from a strange origin.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]
# It would offer to install coding skills, in a toast over the lecture.
skills.nudge_suppression_reason = lambda app_dir=None: "dismissed"


def start_in_this_run(thread: Thread) -> None:
    add_script_run_ctx(thread).start()


def came_by_history() -> bool:
    """Whether Back or Forward caused this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def release_upload(file_id: str) -> None:
    """Streamlit would keep the bytes to the session's end."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def download_claimer() -> Callable[[bytes, str, str], None]:
    """A file that no session claims is deleted as soon as any two runs end, fetched or not."""
    context = get_script_run_ctx()

    def claim(content: bytes, name: str, mime: str) -> None:
        add = runtime.get_instance().media_file_mgr.add
        thread = Thread(target=add, args=(content, mime, name, name, True))  # the session is its thread's
        add_script_run_ctx(thread, context).start()
        thread.join()

    return claim


def this_session() -> tuple[str, Callable[[], None]] | None:
    """Its id, and a function that closes and empties it."""
    context = get_script_run_ctx()
    return (
        (context.session_id, partial(_close, context.session_id, context.session_state._state))
        if context
        else None
    )


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def _close(session: str, state: Any) -> None:
    runtime.get_instance().close_session(session)
    state.__init__()  # Streamlit's main loop still points at the last session that it served
    runtime.get_instance().media_file_mgr.remove_orphaned_files()  # closing only marks its downloads
