"""What the Watch page's strokes and drags do. They are applied whichever page is open when they arrive."""

from typing import Any

import numpy as np

from kmeans.ui.shell import current, settings
from kmeans.ui.shell.desk import DRAWN, desk


def apply(edit: dict[str, Any]) -> None:
    if "points" in edit:
        desk().pages.drawing = tuple((float(x), float(y)) for x, y in edit["points"])
        # Only a blank canvas is drawn on when scaled.
        if settings.get("data") == DRAWN and settings.get("scale"):
            settings.change(scale=None)
        return
    if edit["dataset"] != current.dataset_name():
        return
    if offer := edit.get("offer"):
        settings.change(**{offer["setting"]: offer["value"]})
        return
    analysis = current.analysis()
    if analysis.spec.method not in (None, "k-means"):
        return
    plane = current.plane(analysis)
    places = [step.centers for step in analysis.run.steps if step.kind != "assign"]
    centers = places[min(edit["place"], len(places) - 1)].copy()
    for cluster, to in edit["moved"].items():
        if int(cluster) < len(centers):
            centers[int(cluster)] = plane.move(centers[int(cluster)], plane.rounded(np.array(to), 3))
    settings.change(centers=centers)


def clear_drawing() -> None:
    own = desk()
    own.cleared, own.pages.drawing = (own.pages.drawing, settings.link().get("centers")), ()
    settings.change(centers=None)


def undo_clearing() -> None:
    """Whatever has been drawn since takes the cleared points' place, so this can be undone too."""
    own = desk()
    if own.cleared:
        points, centers = own.cleared
        own.cleared = (own.pages.drawing, settings.link().get("centers")) if own.pages.drawing else None
        own.pages.drawing = points
        settings.change(centers=centers)
