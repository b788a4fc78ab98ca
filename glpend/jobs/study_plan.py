"""Chooses sensible ranges for a study of any scene, and runs it, with no options from the user."""

import math
from typing import NamedTuple

from glpend.analysis.maps.pixel_grid import read_grid
from glpend.analysis.maps.result import MapResult
from glpend.analysis.results import SectionData, StudyResult
from glpend.jobs import studies
from glpend.numerics import FloatArray
from glpend.physics.forcing import Forcing
from glpend.physics.linear.frequency_response import steady_state_response
from glpend.physics.linear.normal_modes import lowest_mode_frequency, normal_modes
from glpend.physics.model import number_at
from glpend.physics.state import link_paths
from glpend.progress import Progress, no_progress
from glpend.scene.pendulums import (
    chain_mass,
    driven_length,
    driven_links,
    links_in,
    pendulum_with,
    pendulums_of,
)
from glpend.scene.ranges import Range
from glpend.scene.scene import Scene
from glpend.scene.schema import center_of, effective_mass

STUDIES = {
    "resonance": "Resonance curve",
    "bifurcation": "Bifurcation diagram",
    "poincare": "Poincaré section",
    "exponents": "Lyapunov exponents",
    "flip": "Map of the time to flip",
    "basins": "Map of the basins of attraction",
    "lyapunov": "Map of the Lyapunov exponent",
}
_MAP_SIDES = {"flip": 256, "basins": 96, "lyapunov": 112}
_RESONANCE_VALUES, _DIAGRAM_VALUES = 120, 500
_MAX_WEAK_DRIVE, _MIN_STRONG_DRIVE = 0.3, 0.7  # as fractions of gravity's largest torque
_RESONANT_AMPLITUDE, _RESONANT_QUALITY = 0.35, 8  # in rad, and as a quality factor
_CHAOTIC_DRIVE, _CHAOTIC_FREQUENCY, _CHAOTIC_QUALITY = 1.15, 2 / 3, 2  # as in Baker and Gollub
# Drives as fractions of gravity's largest torque: a range around the textbook's first cascade of
# period doublings, and the strongest drive whose diagram should still include that range.
_CASCADE_LOW, _CASCADE_HIGH, _MAX_NEAR_CASCADE = 1.02, 1.108, 1.3
_NO_SHAKE = {"pivot.x_amplitude": 0.0, "pivot.y_amplitude": 0.0}


class StudyPlan(NamedTuple):
    """A study of a scene, with the range of each setting that varies."""

    kind: str  # a key of STUDIES
    scene: Scene
    ranges: tuple[Range, ...] = ()


def plan_study(kind: str, scene: Scene) -> StudyPlan:
    """Plan a study of a scene that has no events. A drive or damping is added if it needs them."""
    if kind == "resonance":
        suited, path = _for_resonance(scene)
        modes = _low_modes(suited)
        ranges = [_rounded(path, 0.4 * modes[0], 1.6 * modes[-1])]
    elif kind == "bifurcation":
        suited = _for_chaos(scene)
        paths = ("drive.amplitude", "pivot.x_amplitude", "pivot.y_amplitude")
        ranges = [range_around(suited, next(x for x in paths if number_at(suited, x)))]
    elif kind == "lyapunov" and scene.drive.amplitude and Forcing(scene).has_losses:
        # The exponent of an attractor depends on the drive, and hardly on the start.
        suited, torque, natural = scene, _gravity_torque(scene), lowest_mode_frequency(scene)
        ranges = [
            _rounded("drive.amplitude", 0.5 * torque, 2.5 * torque),
            _rounded("drive.frequency", 0.3 * natural, 1.3 * natural),
        ]
    else:
        suited = _damped(scene, _CHAOTIC_QUALITY) if kind == "basins" else scene
        ranges = list(read_grid(suited, None, None, (1, 1))[:2]) if kind in _MAP_SIDES else []
    return StudyPlan(kind, suited, tuple(ranges))


def variable_settings(scene: Scene) -> list[str]:
    """List the paths of the settings that a study of a scene might vary."""
    names = ("angle", "velocity", "damping", "length", "mass")
    return [
        *("drive.amplitude", "drive.frequency"),
        *(f"links.{n}.{name}" for n in range(1, len(scene.links) + 1) for name in names),
        *(f"springs.{n}.stiffness" for n in range(1, len(scene.springs) + 1)),
        *(*_NO_SHAKE, "pivot.frequency", "drag", "gravity"),
    ]


def range_around(scene: Scene, path: str) -> Range:
    """Choose a range for one setting, near its present value."""
    value, torque = number_at(scene, path), _gravity_torque(scene)
    if path.endswith(".angle"):
        return Range(path, -math.pi, math.pi)
    if path.endswith(".velocity"):
        return _rounded(path, -3 * lowest_mode_frequency(scene), 3 * lowest_mode_frequency(scene))
    if path in _NO_SHAKE:  # the pendulum starts to tumble at about half its length
        return _rounded(path, 0.0, max(0.8 * driven_length(scene), 1.5 * abs(value)))
    if path != "drive.amplitude":
        return _rounded(path, 0.5 * value, 2 * value or 0.5)
    if abs(value) < _MIN_STRONG_DRIVE * torque:
        return _rounded(path, 0.05 * torque, 2 * torque)
    if not 0 < value < _MAX_NEAR_CASCADE * torque:
        return _rounded(path, 0.86 * value, 1.05 * value)
    low = min(0.97 * value, _CASCADE_LOW * torque)
    high = max(1.028 * value, _CASCADE_HIGH * torque)
    return Range(path, _round(low), _round(high, 4))


def run_plan(plan: StudyPlan, report: Progress) -> StudyResult | MapResult:
    """Run a planned study, and return its result."""
    from glpend.jobs.map import MapJob, MapRequest

    kind, scene, ranges = plan
    if side := _MAP_SIDES.get(kind):
        request = MapRequest(kind, scene, ranges[0], ranges[1], False, None, shortcut=True)
        return MapJob(request, (side, side), None).run(lambda _: None, report)
    if kind == "resonance":
        link = driven_links(scene)[0] + 1
        study = studies.resonance_study(scene, (*ranges[0], _RESONANCE_VALUES), link)
    elif kind == "bifurcation":
        vary = (*ranges[0], _DIAGRAM_VALUES)
        start = _on_attractor(scene, ranges[0]) if vary[0].startswith("drive.") else scene
        study = studies.bifurcation_study(start, vary, None, None, False, None, None)
    elif kind == "poincare":
        study = studies.poincare_study(scene, None, None)
    else:
        study = studies.lyapunov_study(scene, has_duration=False)
    return study.run(report)


def _on_attractor(scene: Scene, varied: Range) -> Scene:
    """Return a scene that starts on the attractor at the low end of a range.

    From there most values keep to one branch, where another start would hop between attractors.
    """
    lowest = scene.with_values({varied.path: varied.low or varied.high / 100})
    section = studies.poincare_study(lowest, None, 1).run(no_progress)
    assert isinstance(section, SectionData)
    return scene.with_values(state_values(section.angles[0], section.velocities[0]))


def state_values(angles: FloatArray, velocities: FloatArray) -> dict[str, float]:
    """Return the links' angles and angular velocities by the paths of their settings."""
    paths = link_paths(len(angles), "angle", "velocity")
    return dict(zip(paths, [*angles.tolist(), *velocities.tolist()], strict=True))


def _for_resonance(scene: Scene) -> tuple[Scene, str]:
    """Return a scene that is damped and weakly forced, and the path of the frequency to sweep."""
    scene, amplitude = _damped(scene, _RESONANT_QUALITY), abs(scene.drive.amplitude)
    if scene.pivot.x_amplitude and not amplitude:
        return scene, "pivot.frequency"
    torque = _gravity_torque(scene)
    if not 0 < amplitude <= _MAX_WEAK_DRIVE * torque:
        drives = ({"drive.amplitude": 1.0, "drive.frequency": x} for x in _low_modes(scene))
        trials = (scene.with_values(drive | _NO_SHAKE) for drive in drives)
        response = max(abs(steady_state_response(x, x.drive.frequency)).max() for x in trials)
        amplitude = min(
            max(_RESONANT_AMPLITUDE / response, 0.01 * torque), _MAX_WEAK_DRIVE * torque
        )
        scene = scene.with_values({"drive.amplitude": _round(amplitude, 2)})
    return scene.with_values(_NO_SHAKE), "drive.frequency"


def _low_modes(scene: Scene) -> list[float]:
    """Return the frequencies in rad/s of the normal modes that a resonance curve should span."""
    modes = [x for x in normal_modes(scene)[0] if x] or [1.0]
    return [x for x in modes if x < 4 * modes[0]]


def _for_chaos(scene: Scene) -> Scene:
    """Return a scene that is damped and periodically forced, so that it has attractors."""
    if not Forcing(scene).frequency_paths:
        drive = {
            "drive.amplitude": _round(_CHAOTIC_DRIVE * _gravity_torque(scene)),
            "drive.frequency": _round(_CHAOTIC_FREQUENCY * lowest_mode_frequency(scene), 4),
        }
        scene = scene.with_values(drive)
    return _damped(scene, _CHAOTIC_QUALITY)


def _damped(scene: Scene, quality: float) -> Scene:
    """Return a scene with losses. If it has none, it gets about the given quality factor."""
    if Forcing(scene).has_losses:
        return scene
    rate = lowest_mode_frequency(scene) / quality
    if len(pendulums_of(scene.links)) < len(scene.links):
        return scene.with_values({"drag": _round(rate * chain_mass(scene) / len(scene.links))})
    dampings = (rate * (x.inertia + x.mass * center_of(x) ** 2) for x in scene.links)
    return scene.with_values(
        {f"links.{n}.damping": _round(x, 4) for n, x in enumerate(dampings, 1)}
    )


def _gravity_torque(scene: Scene) -> float:
    """Estimate gravity's largest torque on the driven link, in N m, or a scale if there is none."""
    index = driven_links(scene)[0]
    link, *below = links_in(scene, range(index, pendulum_with(scene, index).stop))
    moment = link.mass * center_of(link) + sum(x.mass for x in below) * link.length
    return scene.gravity * moment or effective_mass(link) * driven_length(scene) ** 2


def _rounded(path: str, first: float, second: float) -> Range:
    return Range(path, *sorted((_round(first), _round(second))))


def _round(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")
