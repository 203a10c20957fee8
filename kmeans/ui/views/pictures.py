"""The views of a photo and of the digits, on Your data and Results."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import PurePath

import numpy as np
import streamlit as st
from PIL import Image

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import is_digits
from kmeans.analysis.stages import stage
from kmeans.charts.galleries import greys, size_note
from kmeans.charts.style import color
from kmeans.data.photos import Photo
from kmeans.data.pictures import DIGIT_SIDE, DIGITS_CREDIT
from kmeans.results.exports import to_csv
from kmeans.results.painting import encoded, full_size_png, palette_of, palette_table, repainted
from kmeans.ui.shell import downloads
from kmeans.ui.shell.text import say
from kmeans.wording import counted

N_TYPICAL, N_DOUBTFUL = 5, 5
MAX_NAMED = 16  # colours whose codes are written out


def _image(image: Image.Image, label: str, kind: str = "png", **options: object) -> str:
    """In the page itself, since `st.image` would put a user's photo at an address that needs no session."""
    content = b64encode(encoded(image, kind, **options)).decode()
    return f"<img src='data:image/{kind};base64,{content}' alt='{escape(label)}'>"


def _original(photo: Photo) -> str:
    return _image(Image.fromarray(photo.preview), "The photo", "webp", quality=92)


def photo_as_read(analysis: Analysis, photo: Photo) -> None:
    say(*analysis.as_read.notes, tone="quiet")
    st.html(f"<div class='km-photos km-alone'>{_original(photo)}</div>")


@stage()
def _before_and_after(analysis: Analysis) -> str:
    assert analysis.source.photo
    pixels, palette = analysis.source.photo.preview, palette_of(analysis.clustering.centers)
    after = f"In {counted(len(palette), 'colour')}"
    pictures = {
        "Original": _original(analysis.source.photo),
        after: _image(repainted(pixels, palette), "The photo, repainted"),
    }
    figures = (
        f"<figure>{image}<figcaption>{title}</figcaption></figure>" for title, image in pictures.items()
    )
    return f"<div class='km-photos'>{''.join(figures)}</div>"


def photo_view(analysis: Analysis, photo: Photo) -> None:
    palette, colors = palette_of(analysis.clustering.centers), palette_table(analysis.clustering)
    say(f"{counted(analysis.k, 'colour')}. {size_note(photo, analysis.k)}", tone="heading")
    st.html(_before_and_after(analysis))
    swatches = (
        f"<div title='{code}'><div style='background:{code}'></div>"
        f"{f'{code}<br>{part:.1%}' if analysis.k <= MAX_NAMED else ''}</div>"
        for code, part in zip(colors["hex"], colors["share"], strict=True)
    )
    st.html(f"<div class='km-swatches'>{''.join(swatches)}</div>")
    stem = f"{PurePath(analysis.source.name).stem}-{analysis.k}-colours"
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button("Full-size PNG", partial(full_size_png, photo, palette), f"{stem}.png", "image/png")
        downloads.button("Palette as CSV", partial(to_csv, colors), f"{stem}.csv", "text/csv")
        say(f"{photo.width:,} × {photo.height:,} pixels. {photo.credit}", tone="quiet")


def _tile(ink: np.ndarray, label: str) -> str:
    return _image(Image.fromarray(greys(ink).reshape(DIGIT_SIDE, DIGIT_SIDE)), label)


@stage()
def _digit_lines(analysis: Analysis) -> str:
    clustering, X = analysis.clustering, analysis.prepared.X
    meant = analysis.dataset.frame["digit"].to_numpy(str)[analysis.prepared.rows]
    typical, doubtful = clustering.typical(N_TYPICAL), clustering.borderline(len(X))[0]

    def members(rows: np.ndarray, cluster: int, count: int, usual: str) -> str:
        tiles = (
            f"<span>{_tile(X[row], meant[row])}{'' if meant[row] == usual else f'<i>{meant[row]}</i>'}</span>"
            for row in rows[clustering.labels[rows] == cluster][:count]
        )
        return f"<div class='km-members'>{''.join(tiles)}</div>"

    cells = ["<b></b><b>Centre</b><b class='km-tally'></b><b>Most typical</b><b>Most doubtful</b>"]
    for cluster in np.flatnonzero(clustering.sizes).tolist():
        kinds, counts = np.unique(meant[clustering.labels == cluster], return_counts=True)
        usual = kinds[counts.argmax()]
        cells += [
            f"<div class='km-number' style='background:{color(cluster)}'>{cluster + 1}</div>",
            f"<span>{_tile(clustering.centers[cluster], f'Centre {cluster + 1}')}</span>",
            f"<div class='km-tally'>{counts.max():,} of {counts.sum():,} are <b>{usual}</b></div>",
            members(typical, cluster, N_TYPICAL, usual),
            members(doubtful, cluster, N_DOUBTFUL, usual),
        ]
    return f"<div class='km-digits'>{''.join(cells)}</div>"


def _digits_view(analysis: Analysis) -> None:
    st.html(_digit_lines(analysis))
    say(f"A small number marks a picture that was meant as another digit. {DIGITS_CREDIT}", tone="quiet")


def digits_tab(analysis: Analysis) -> dict[str, tuple[str, Callable[[], None]]]:
    """For `controls.tabs`; empty for any other data."""
    return {"digits": ("Digits", partial(_digits_view, analysis))} if is_digits(analysis.source) else {}
