"""Implements `glpend.evolve`, which integrates many initial conditions at once."""

from collections.abc import Mapping

import numpy as np

from glpend.ensemble.checked_run import checked_ends
from glpend.errors import InputError, quoted
from glpend.gpu.devices import context_on, ensemble_device
from glpend.numerics import FloatArray
from glpend.physics.state import link_paths, state_layout
from glpend.scene.constraints import check_member_count
from glpend.scene.paths import read_value
from glpend.scene.scene import Scene
from glpend.scene.varied_settings import check_varied, varied_setting_type

_MAX_ANGLE = 1e8  # rad; float32 cannot count more turns exactly


def evolve_members(
    scene: Scene,
    angles: object,
    velocities: object,
    vary: object,
    is_double: bool,
    device: int | str | None,
) -> tuple[FloatArray, str]:
    """Check a user's initial conditions, and integrate each of them for the scene's duration.

    Return the final angles (rad) and angular velocities (rad/s) in an array of the shape
    (2, pendulums, links). Also return a warning if they are inaccurate, or else "".
    """
    link_count, start = len(scene.links), _read_motion(scene, angles, velocities)
    names, count = link_paths(link_count, "angle", "velocity"), start.shape[1]
    per_member = dict(zip(names, start, strict=True)) | _read_varied(scene, vary, count)
    if not count:
        return np.empty((2, 0, link_count)), ""
    with context_on(ensemble_device(device)) as context:
        return checked_ends(context, scene, per_member, is_double)


def _read_motion(scene: Scene, angles: object, velocities: object) -> FloatArray:
    """Check a user's initial angles and velocities, and stack them as (2 × links, pendulums).

    A value that is too large to integrate becomes NaN, so that its pendulum counts as diverged.
    """
    link_count, parts = len(scene.links), []
    for name, raw in (("`angles`", angles), ("`velocities`", velocities)):
        parts.append(values := _real_array(name, raw))
        if values.ndim != 2 or values.shape[1] != link_count:
            raise InputError(
                f"{name} has the shape {values.shape}; give a row for each pendulum and a column "
                f"for each link: (count, {link_count})."
            )
        check_member_count(len(values), link_count, f"the number of rows in {name} is")
    if len(parts[0]) != len(parts[1]):
        raise InputError(
            f"`angles` has {len(parts[0]):,} rows, and `velocities` has {len(parts[1]):,}. "
            "Give each a row for every pendulum."
        )
    start = np.concatenate([part.T for part in parts], dtype=np.float64)
    # A start that is too fast for any scene counts as diverged, so it cannot shorten the step.
    speeds = start[state_layout(link_count).velocities]
    speeds[np.abs(speeds) > varied_setting_type(scene, "links.1.velocity").high] = np.nan
    start[np.abs(start) > _MAX_ANGLE] = np.nan
    return start


def _read_varied(scene: Scene, vary: object, count: int) -> dict[str, FloatArray]:
    """Check a user's dict of the settings that differ among `count` pendulums, and convert it.

    The result maps each setting's name, such as "gravity", to a float64 array of `count` values.
    """
    if vary is None:
        return {}
    if not isinstance(vary, Mapping):
        raise InputError(f'`vary` is {quoted(vary)}; give a dict, like {{"gravity": values}}.')
    varied = {}
    for path, raw in zip(map(str, vary), vary.values(), strict=True):
        kind, values = varied_setting_type(scene, path), _real_array(path, raw)
        if path.endswith((".angle", ".velocity")):
            raise InputError(f"{path} is given twice. Keep it in the arrays, and out of `vary`.")
        if values.shape != (count,):
            raise InputError(
                f"{path} has the shape {values.shape}; give a value for each pendulum: ({count},)."
            )
        for extreme in (values.min(), values.max()) if count else ():
            read_value(path, kind, extreme)
        varied[path] = values.astype(np.float64)
    check_varied(scene, scene.events, varied)
    # Each member with an extreme value must also make a valid scene as a whole.
    for index in {pick(x) for x in varied.values() for pick in (np.argmin, np.argmax) if count}:
        scene.with_values({path: values[index] for path, values in varied.items()})
    return varied


def _real_array(name: str, raw: object) -> FloatArray:
    """Convert a user's argument to an array of real numbers, or raise an error that names it."""
    try:
        values = np.asarray(raw)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths; give an array.") from None
    if values.dtype.kind not in "iuf":
        raise InputError(f"{name} must be an array of real numbers, in SI units.")
    return values
