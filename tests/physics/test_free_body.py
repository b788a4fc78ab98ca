"""The forces of the free-body diagram."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glpend import Scene
from glpend.run.observers.observed_runner import ObservedRunner
from tests.physics.truth import LINK, table


def test_one_bobs_forces_are_the_textbooks():
    link = {"length": 2, "mass": 3, "damping": 0.5, "angle": 0.7, "velocity": 1.5}
    scene = Scene(links=[link], drag=0.2, drive={"amplitude": 4}, view={"forces": True})
    forces = {f.name: complex(*f.vector) for f in ObservedRunner(scene).snapshot_at(0).forces}
    across = complex(math.cos(0.7), math.sin(0.7))
    assert forces == pytest.approx(
        {
            "weight": -3 * 9.81j,
            "rod": 1j * across * 3 * (9.81 * math.cos(0.7) + 2 * 1.5**2),
            "drag": -0.2 * 2 * 1.5 * across,
            "damping": -0.5 * 1.5 / 2 * across,
            "drive": 4 / 2 * across,
        }
    )


@settings(max_examples=30)
@given(
    st.lists(LINK | table({"angle": (-3, 3)}), min_size=1, max_size=4),
    table(drag=(0, 1), quadratic_drag=(0, 1)),
    table(x_amplitude=(0, 0.3), frequency=(0, 5), push=(-3, 3), friction=(0, 0.01)),
    st.integers(0, 4),
    st.integers(0, 4),
    st.booleans(),
)
def test_the_forces_sum_to_mass_times_the_observed_acceleration(
    links, air, pivot, held, driven, has_neighbour
):
    links[0] = links[0] | {"velocity": 3}  # so that dry friction slides
    springs = []
    if has_neighbour:
        links[-1] = links[-1] | {"torque": -2}
        links += [{"anchor": [1, 0.5], "angle": 1, "velocity": -2, "torque": 1}]
        springs = [{"between": [len(links), 1], "at": 0.7, "stiffness": 5, "damping": 1}]
    scene = Scene(
        links=links,
        springs=springs,
        **air,
        pivot=pivot,
        drive={"amplitude": 5, "frequency": 2, "link": min(driven, len(links))},
        hand={"link": min(held, len(links)), "x": 0.5},
        solver={"step": 1e-5},
        view={"forces": True},
    )
    runner = ObservedRunner(scene)
    frames = [runner.snapshot_at(time) for time in (0, 1e-5, 2e-5)]
    for index, link in enumerate(scene.links):
        arm = -1j * (link.length if link.center is None else link.center)
        a, b, c = (complex(*s.tops[index]) + arm * np.exp(1j * s.angles[index]) for s in frames)
        forces = [complex(*force.vector) for force in frames[1].forces if force.link == index]
        assert sum(forces) == pytest.approx(link.mass * (a - 2 * b + c) / 1e-10, rel=1e-4, abs=1e-3)
