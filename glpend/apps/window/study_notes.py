"""Words the notes under a study's diagram: how to use it, what it assumes and what it shows."""

import math

import numpy as np

from glpend.analysis import results
from glpend.apps.live.notices import as_sentence
from glpend.apps.window.recorder import physics_of
from glpend.draw.maps.ticks import format_setting
from glpend.jobs.study_plan import StudyPlan
from glpend.jobs.study_view import Result
from glpend.scene.names import full_name
from glpend.scene.paths import value_at
from glpend.scene.schema import Settings

_MAX_LISTED = 4  # items in one sentence


def hint(plan: StudyPlan) -> str:
    """Say what the mouse does on a study's diagram."""
    if plan.kind == "exponents":
        return "Click the plot to watch two pendulums that start almost alike."
    return "Click a point, and the pendulum does that." + " Drag to zoom in." * bool(plan.ranges)


def differing_paths(plan: StudyPlan, settings: Settings) -> list[str]:
    """List the physical settings that a study holds fixed at other values than `settings` has."""
    varied = {each.path for each in plan.ranges}
    return [
        path
        for path, value in physics_of(settings).items()
        if path not in varied and value != value_at(plan.scene, path)
    ]


def settings_warning(plan: StudyPlan, paths: list[str]) -> str:
    """Say that a study uses its own values of some settings, and not the running pendulum's."""
    count = len(plan.scene.links)
    items = [
        format_setting(path, value, count).replace(" ", "\u00a0")
        if isinstance(value := value_at(plan.scene, path), float)
        else f"another {full_name(path, count)}"
        for path in paths
    ]
    return (
        f"This diagram is for {_listed(items)}, and a click on it gives the pendulum that too. "
        "If you changed the scene, click Run again."
    )


def findings(result: Result) -> list[str]:
    """Return a study's cautions, then sentences on how to read its diagram or what it shows."""
    # The rest of a caution gives a remedy for the command line.
    lines = [as_sentence(x.split(". ")[0].removesuffix(".") + ".") for x in result.cautions]
    match result:
        case results.BifurcationData():
            lines.append(
                "Sampled once a drive period, one line is period 1, two are period 2, "
                "and a band is chaos."
            )
            if values := _listed([f"{each.value:.6g}" for each in result.doublings]):
                lines.append(f"Orange marks show where the period doubles: at {values}.")
        case results.ResonanceData() if result.steady.any():
            lines.append(_peak(result))
            if result.hysteresis:
                lines.append("In the shaded range there are two steady motions.")
        case results.StudyResult():  # the diagram has the numbers of any table
            summary = (line for line in result.summary if line.endswith("."))
            study = "the study of Lyapunov exponents"
            lines += [line.replace("glpend.lyapunov", study) for line in summary]
    return lines


def _peak(curve: results.ResonanceData) -> str:
    """Describe a resonance curve's peak, with no more digits than the spacing of its points has."""
    peak, values = np.where(curve.steady, curve.amplitude, -1).argmax(), np.unique(curve.values)
    digits = math.ceil(math.log10(np.abs(values).max() / (values[1] - values[0])))
    where = format_setting(curve.path, curve.values[peak], len(curve.scene.links), digits)
    return f"The peak is about {np.degrees(curve.amplitude[peak]):.1f}°, near {where}."


def _listed(items: list[str]) -> str:
    return ", ".join(items[:_MAX_LISTED]) + " and more" * (len(items) > _MAX_LISTED)
