"""What each step of a run says."""

from collections.abc import Sequence
from itertools import pairwise

from kmeans.core.fitting import reaches
from kmeans.core.tracing import Run, Step, Stop
from kmeans.wording import apart, counted, listed, number


def captions(run: Run) -> list[str]:
    opening = f"Start: {counted(len(run.steps[0].centers), 'centre')}, and no point assigned yet."
    return [opening, *(_caption(before, step) for before, step in pairwise(run.steps))]


def ending(run: Run, tol: float = 0.0, best: float | None = None) -> str:
    """Why the run stopped, and how far it is from the best fit."""
    inertia = run.steps[-1].inertia
    if best is None or reaches(inertia, best):
        return _stop(run, tol)
    return _stop(run, tol) + " This start: {}; best found: {}.".format(*apart(inertia, best))


def _caption(before: Step, step: Step) -> str:
    change = "inertia {} → {}".format(*apart(before.inertia, step.inertia))
    if before.kind == "start":
        happened = f"every point joins its nearest centre; inertia {number(step.inertia)}"
    elif step.kind == "update":
        happened = f"each centre moves to its points' mean; {change}"
    elif step.switched:
        happened = f"{counted(step.switched, 'point')} switched; {change}"
    else:
        happened = f"no point switched; inertia stays {number(step.inertia)}"
    return f"Round {step.round}, {step.kind}: {happened}.{empty_note(step.empty)}"


def empty_note(empty: Sequence[int]) -> str:
    if len(empty) > 1:
        return f" Clusters {listed(cluster + 1 for cluster in empty)} are empty, so their centres stay put."
    return f" Cluster {empty[0] + 1} is empty, so its centre stays put." if empty else ""


def _stop(run: Run, tol: float) -> str:
    rounds = run.steps[-1].round - 1
    if run.stop is Stop.THRESHOLD:
        return f"Stopped: round {rounds} lowered inertia by less than the threshold, {100 * tol:g}%."
    if run.stop is Stop.LIMIT:
        return f"Stopped at the limit of {counted(rounds, 'round')}: it did not converge."
    return "Converged: nothing can change now."
