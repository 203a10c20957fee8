"""The one download button. Its file is made on the click, and reaches only the browser that asked for it."""

import sys
from collections.abc import Callable
from threading import Thread
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

# Streamlit knows a file over 1 MB by three samples of it, and would hand out another's that matches in those.
memory_media_file_storage._PARTIAL_HASH_THRESHOLD = sys.maxsize  # type: ignore[misc]


def button(label: str, make: Callable[[], str | bytes], name: str, mime: str, **options: Any) -> None:
    context = get_script_run_ctx()

    def make_and_claim() -> bytes:
        """A file that no session claims is deleted as soon as any two runs end, fetched or not."""
        content = made.encode() if isinstance(made := make(), str) else made
        add = runtime.get_instance().media_file_mgr.add
        claim = Thread(target=add, args=(content, mime, name, name, True))  # the session is its thread's
        add_script_run_ctx(claim, context).start()
        claim.join()
        return content

    st.download_button(
        label, make_and_claim, name, mime, on_click="ignore", icon=":material/download:", **options
    )
