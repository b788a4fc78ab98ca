"""The columns of a run's output table, as in a CSV file: their names, order, units and values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from glpend.numerics import FloatArray
from glpend.physics.engine import DerivedQuantities, Engine
from glpend.physics.state import State, state_layout
from glpend.run.output.trajectory import Trajectory

# A new column goes at the end, because other programs may find columns by their position.
_WHOLE_CHAIN = ("energy", "pivot_x", "drive_torque", "kinetic", "potential", "work", "heat")
_FIELDS = ("time", "angles", "velocities", *_WHOLE_CHAIN, "tensions", "pivot_y", "positions")
_PER_LINK = {"angles": ["angle"], "velocities": ["velocity"], "tensions": ["tension"]}
_PER_LINK["positions"] = ["x", "y"]
_UNITS = {"time": "s", "angle": "rad", "velocity": "rad/s", "tension": "N", "drive_torque": "N m"}
_UNITS |= dict.fromkeys(("pivot_x", "pivot_y", "x", "y"), "m")

_Arrays = dict[str, FloatArray]


def column_names(link_count: int) -> list[str]:
    """List the column names of a run's output table, such as "time", "angle1" and "energy"."""
    return [name for field in _FIELDS for name in _columns_in(field, link_count)]


def row_size(link_count: int) -> int:
    """Return how many numbers a row counts for in a limit on size, which leaves out x and y."""
    return len(column_names(link_count)) - len(_columns_in("positions", link_count))


def unit_of_column(name: str) -> str:
    """Return the SI unit of a column of a run's output table, such as "rad" for "angle1"."""
    return _UNITS.get(name.rstrip("0123456789"), "J")


def row_of(time: float, state: State, engine: Engine, relative: bool = False) -> tuple[float, ...]:
    """Return one row of a run's output table: the time, angles, velocities, energies and so on.

    The values are in SI units. With `relative`, each link's angle and angular velocity is measured
    from that of the link above, if it hangs from one.
    """
    layout, derived = engine.layout, engine.measure(state)
    if relative:
        count, tops = layout.angles.stop, (0, *engine.structure.anchored)
        motion = state[layout.motion]
        bends = (x if i % count in tops else x - motion[i - 1] for i, x in enumerate(motion))
        state = (*bends, *state[layout.motion.stop :])
    return (time, *row_after_time(state, derived))


def row_after_time(state: Sequence[Any], derived: DerivedQuantities) -> tuple[Any, ...]:
    """Return the values in a row of a run's output table after its time, as numbers or symbols."""
    layout = state_layout(len(derived.tensions))
    (x, y), balance = derived.pivot, (state[layout.work], state[layout.heat])
    whole = (derived.energy, x, derived.drive_torque, derived.kinetic, derived.potential)
    return (*state[layout.motion], *whole, *balance, *derived.tensions, y, *derived.positions)


def fields_of(rows: FloatArray, link_count: int) -> _Arrays:
    """Split a run's output table, shape (..., columns), into arrays by quantity, such as "time".

    The keys are the fields of `Trajectory`. Angles, velocities and tensions keep a last axis, with
    an entry for each link. Positions have one more, for x and y.
    """
    ends = np.cumsum([len(_columns_in(field, link_count)) for field in _FIELDS])
    parts = zip(_FIELDS, np.split(rows, ends[:-1], axis=-1), strict=True)
    fields = {field: x if field in _PER_LINK else x[..., 0] for field, x in parts}
    return fields | {"positions": fields["positions"].reshape(*rows.shape[:-1], link_count, 2)}


def columns_of(trajectory: Trajectory) -> _Arrays:
    """Split a trajectory into a dict of arrays by CSV column name, such as "time" and "angle1"."""
    columns, link_count = _Arrays(), trajectory.angles.shape[-1]
    for field in _FIELDS:
        names = _columns_in(field, link_count)
        values = getattr(trajectory, field).reshape(*trajectory.time.shape, len(names))
        columns.update(zip(names, np.moveaxis(values, -1, 0), strict=True))
    return columns


def _columns_in(field: str, link_count: int) -> list[str]:
    """List the CSV column names for one field of a trajectory, such as "time" or "angles".

    A field with values for each link has numbered columns: "angle1", "angle2" and so on.
    """
    if field not in _PER_LINK:
        return [field]
    return [f"{name}{link}" for link in range(1, link_count + 1) for name in _PER_LINK[field]]
