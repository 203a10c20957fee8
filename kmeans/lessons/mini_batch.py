"""Mini-batch k-means (D. Sculley, "Web-scale k-means clustering", 2010), by scikit-learn, batch by batch."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from kmeans.charts.frames import Frame, Reel, reel
from kmeans.charts.plane import Plane
from kmeans.core.checks import as_points
from kmeans.core.distances import row_errors
from kmeans.core.fitting import nearest_centers
from kmeans.core.tracing import Run
from kmeans.progress import Progress
from kmeans.wording import apart, counted, number

N_BATCHES = 25


def mini_batch_reel(X: np.ndarray, plane: Plane, run: Run, size: int, seed: int, progress: Progress) -> Reel:
    """From the start of `run`. Only a batch's points have a cluster, until the last step gives all of them one.

    Batches come from the drawn rows, which are all the rows or a random sample, so that each is in sight.
    """
    centers, drawn = [run.steps[0].centers], as_points(X[plane.rows])
    k, rng = len(centers[0]), np.random.default_rng(seed)
    size = min(size, len(drawn))
    model = MiniBatchKMeans(k, init=centers[0], n_init=1, reassignment_ratio=0, compute_labels=False)
    labels = np.full((N_BATCHES + 1, len(drawn)), -1)
    frames = [Frame("start", 0, None, f"Start: the same {counted(k, 'centre')}.")]
    for turn in range(1, N_BATCHES + 1):
        progress(turn / N_BATCHES)
        batch = rng.choice(len(drawn), size, replace=False)
        labels[turn - 1, batch] = nearest_centers(drawn[batch], centers[-1])
        centers.append(model.partial_fit(drawn[batch]).cluster_centers_.astype(float))
        inertia = float(row_errors(X, centers[-1], nearest_centers(X, centers[-1])).sum())
        joined = f"a random {size:,} of the points take their nearest centre"
        moved = f"each centre moves to the mean of all that it has been given; inertia {number(inertia)}"
        frames.append(Frame("assign", turn, None, f"Batch {turn}, assign: {joined}."))
        frames.append(Frame("update", turn, inertia, f"Batch {turn}, update: {moved}."))
    labels[-1] = nearest_centers(drawn, centers[-1])
    end = run.steps[-1]
    caption = "Last, every point joins its nearest centre: inertia {}, against {}.".format(
        *apart(inertia, end.inertia)
    )
    effort = f"Points read: {N_BATCHES * size:,}, against {(end.round - 1) * len(X):,}."
    frames.append(Frame("assign", N_BATCHES + 1, inertia, f"{caption} {effort}"))
    return reel(plane, centers, labels, frames, f"Mini-batch: {size:,} at a time")
