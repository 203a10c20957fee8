"""All of one user's work, as one plain object in their session."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from kmeans.analysis.project import Pages
from kmeans.analysis.sources import Drawing, Points, Source
from kmeans.analysis.spec import Spec

UPLOAD, DRAWN = "upload", "drawn"


@dataclass(frozen=True, eq=False)
class Upload:
    """A table or a project, as it came."""

    name: str
    content: bytes = field(repr=False)
    source: Source
    version: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class Desk:
    pages: Pages = field(default_factory=Pages)
    upload: Upload | None = None
    cleared: tuple[Points, str | None] | None = None  # the last drawing and its placed centres, for Undo
    heard: int = 0  # the last of the player's edits that was applied
    _drawing: Drawing = field(default_factory=lambda: Drawing("Drawn points", ()))

    @property
    def drawing(self) -> Drawing:
        """The same source for as long as the points are the same, so that its results are kept."""
        if self._drawing.points is not self.pages.drawing:
            self._drawing = Drawing(self._drawing.name, self.pages.drawing)
            self.pages.drawing = self._drawing.points
        return self._drawing

    @property
    def has_work(self) -> bool:
        pages = self.pages
        return bool(self.upload or self.cleared or pages.drawing or pages.typed or pages.specs)

    def spec(self, dataset: str) -> Spec:
        """The choices that no link holds."""
        return self.pages.specs.get(dataset, Spec())

    def edit(self, dataset: str, change: Callable[[Spec], Spec]) -> None:
        self.pages.specs[dataset] = change(self.spec(dataset))


def desk() -> Desk:
    if "desk" not in st.session_state:
        st.session_state.desk = Desk()
    return st.session_state.desk
