"""The equations, traced once for each form that they take and bound to a scene's values."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from glpend.physics.dynamics import dynamics, joint_places
from glpend.physics.equations import Law, advanced, instant_of
from glpend.physics.linear import linear_dynamics
from glpend.physics.model import Form, Model, number_at, resolved
from glpend.physics.python_code import Binder, Function, compile_python
from glpend.physics.state import State, state_size
from glpend.physics.tracer import Graph, Scalar
from glpend.scene.schema import Settings


class Measurement(NamedTuple):
    kinetic: float
    potential: float
    drive_torque: float
    pivot: tuple[float, float]
    tensions: tuple[float, ...]

    @property
    def energy(self) -> float:
        return self.kinetic + self.potential


class Engine:
    """Fast functions of a state, for fixed settings and a fixed step. Each is made when needed."""

    def __init__(self, form: Form, settings: Settings, step: float, linearised: bool) -> None:
        self._form, self.settings, self.step = form, resolved(settings, step), step
        self._trace = _trace(form, linearised)
        self._values = [number_at(self.settings, path) for path in self._trace.paths]

    @cached_property
    def linearised(self) -> "Engine":
        return Engine(self._form, self.settings, self.step, linearised=True)

    @cached_property
    def advance(self) -> Callable[[State, float], State]:
        """The state a time later, by one RK4 step."""
        return self._trace.advance(self._values)

    @cached_property
    def joints(self) -> Callable[[State], tuple[float, ...]]:
        """x and y of the pivot, then of each link's lower end."""
        return self._trace.joints(self._values)

    def measure(self, state: State) -> Measurement:
        kinetic, potential, torque, x, y, *tensions = self._measure(state)
        return Measurement(kinetic, potential, torque + 0.0, (x, y), tuple(tensions))  # not −0

    @cached_property
    def _measure(self) -> Function:
        return self._trace.measure(self._values)


class _Trace:
    def __init__(self, form: Form, linearised: bool) -> None:
        self._graph = graph = Graph()
        constants: dict[str, Scalar] = {}
        self._model = Model.build(form, lambda path: constants.setdefault(path, graph.input()))
        self._law: Law = partial(linear_dynamics, graph) if linearised else dynamics
        self._state = [graph.input() for _ in range(state_size(form.link_count))]
        self._now = instant_of(self._model, self._state)
        self._compiled = partial(compile_python, graph, list(constants.values()), self._state)
        self.paths = list(constants)

    @cached_property
    def advance(self) -> Binder:
        step = self._graph.input()
        return self._compiled([step], advanced(self._model, self._state, step, self._law))

    @cached_property
    def joints(self) -> Binder:
        return self._compiled(
            [], [x for place in joint_places(self._model, self._now) for x in place]
        )

    @cached_property
    def measure(self) -> Binder:
        now, chain = self._now, self._law(self._model, self._now)
        energies = (chain.kinetic, chain.potential)
        return self._compiled(
            [], [*energies, now.drive_torque, *now.support.place, *chain.tensions]
        )


_trace = lru_cache(maxsize=32)(_Trace)
