"""Looks up a table's columns by their quantity or by name, and pairs each with its time axis."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import cache
from itertools import groupby

from glpend.errors import InputError, quoted
from glpend.measure.extract.time_axis import NOT_TIME, TimeAxis, make_time_axis, time_columns
from glpend.measure.read.headings import ColumnRole
from glpend.measure.read.table import Column, Table
from glpend.option_names import option

_MAX_LISTED = 12  # columns in a message
_NOT_MOTION = (ColumnRole.TIME, ColumnRole.FRAME, *NOT_TIME)
_MODEL = re.compile(r"(?i)model|theor|teor|simul|predict|(?<![a-z])(fit|fitted|calc)(?![a-z])")
_SENSOR_NAMES = {"ac+eler": ColumnRole.ACCELERATION, "gyro|giro": ColumnRole.RATE}
_AXIS = re.compile(r"(?i)[xyz](?![a-z])")


class TableColumns:
    """Sorts a table's columns into times and measurements, and looks them up by quantity or name.

    `time_name` is the user's choice of time column. A column's quantity usually comes from its
    heading, but context can overrule that. For example, a column headed "x" is taken for an angular
    velocity if the name of the file or sheet contains "gyro".
    """

    def __init__(self, table: Table, time_name: str | None, file_name: str) -> None:
        self.table = table
        self._times = [self.named(time_name, "time")] if time_name else time_columns(table)
        self._data = [column for column in table.columns if column not in self._times]
        self._time_axis = cache(lambda time: make_time_axis(time, len(table.columns[0].values)))
        if self._times and self._times[0].role in (ColumnRole.X, ColumnRole.Y):
            # If the time is headed x or y, those letters name the axes of a plot.
            self._reassign(self.having(ColumnRole.X, ColumnRole.Y), ColumnRole.UNKNOWN)
        axes = [column for column in self._data if column.name.lower() in ("x", "y", "z")]
        for pattern, role in _SENSOR_NAMES.items():
            if re.search(pattern, table.name + file_name, re.IGNORECASE):
                self._reassign(axes, role)
        # A column computed from a model is used only if there is no measured one.
        motions = [column for column in self._data if column.role not in _NOT_MOTION]
        if len(models := [c for c in motions if _MODEL.search(c.name)]) < len(motions):
            self._reassign(models, ColumnRole.OTHER)

    def having(self, *roles: ColumnRole) -> list[Column]:
        """Return a table's data columns that hold any of these kinds of quantity, left to right."""
        return [column for column in self._data if column.role in roles]

    def xy_pairs(self) -> dict[Column, Column]:
        """Map each x column to the nearest y with its times, and if possible its name."""
        pairs = {}
        for x in self.having(ColumnRole.X):
            if ys := [y for y in self.having(ColumnRole.Y) if self._time_of(y) is self._time_of(x)]:
                alike = [y for y in ys if _AXIS.sub("", y.name) == _AXIS.sub("", x.name)]
                pairs[x] = min(alike or ys, key=lambda y: abs(y.number - x.number - 0.5))
        return pairs

    def axes(self, *roles: ColumnRole) -> list[list[Column]]:
        """Group neighbouring columns as a sensor's axes if their headings differ by x, y and z."""

        def sensor(column: Column) -> tuple[object, ...]:
            name, count = _AXIS.subn("", column.name.lower())
            return self._time_of(column), name if count or not name else column.number

        return [list(group) for _, group in groupby(self.having(*roles), sensor)]

    def time_axis(self, column: Column) -> TimeAxis:
        """Return a column's repaired times, as one object for all that share a time column."""
        return self._time_axis(self._time_of(column))

    def named(self, name: str, argument: str) -> Column:
        """Return the table's column that `name` selects, or raise InputError unless just one fits.

        `name` is tried as a heading, a column number, a heading without its unit, and part of a
        heading. `argument` is the option in which the user gave it, for the error message.
        """
        wanted, columns = name.strip().casefold(), self.table.columns
        given = f"{option(argument)} is {quoted(name)}, which"
        for matches in (
            [c for c in columns if c.name.casefold() == wanted],
            [c for c in columns if str(c.number) == wanted],
            [c for c in columns if re.split(r" ?[(\[]", c.name.casefold())[0] == wanted],
            [c for c in columns if wanted in c.name.casefold() and not wanted.isdecimal()],
        ):
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise InputError(f"{given} could be {listed(matches)}. Give the column's number.")
        raise InputError(
            f"{given} names no column of numbers. Give a heading or number from: {listed(columns)}."
        )

    def _reassign(self, columns: Container[Column], role: ColumnRole) -> None:
        """Set the kind of quantity that these columns hold, overruling their headings."""
        self._data = [replace(c, role=role) if c in columns else c for c in self._data]

    def _time_of(self, column: Column) -> Column | None:
        """Return the nearest time column to the left, as recordings may stand side by side."""
        before = [time for time in self._times if time.number < column.number]
        return before[-1] if before else next(iter(self._times), None)


def listed(columns: list[Column]) -> str:
    """List columns by number and heading for a message, cutting a long list short."""
    more = f"; and {len(columns) - _MAX_LISTED} more" * (len(columns) > _MAX_LISTED)
    return "; ".join(map(str, columns[:_MAX_LISTED])) + more
