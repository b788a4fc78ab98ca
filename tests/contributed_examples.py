"""Tries CONTRIBUTING.md's examples. `test_contributing.py` runs it on a copy that has them."""

import io
import json
import shlex
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest

import glpend
from glpend.cli.main import main
from glpend.cli.parser import build_parser
from glpend.run.observers.observed_runner import ObservedRunner
from tests.forked import in_a_terminal
from tests.support import ROOT

# With no gravity, ω′ = −brake ω², so ω = 1 / (1 + brake t).
SPUN = glpend.Scene(gravity=0, brake=0.5, links=[{"velocity": 1}], duration=2)
DRIVEN = glpend.Scene(brake=0.5, drive={"amplitude": 0.5, "frequency": 3}, duration=0.1)
COMMANDS = [
    "simulate driven.toml -o table.csv",
    "simulate driven.toml --linearised -o table.csv",
    "info driven.toml",
    "render driven.toml --size 320x240 --set view.linearised=true --set view.forces=true -o a.mp4",
    "render driven.toml --size 64x64 --set ensemble.count=9 -o ensemble.png",
    "render driven.toml -o page.html",
    "poincare driven.toml --skip 2 --points 9",
    "bifurcation driven.toml --vary brake=0.3:0.6:3 --skip 2 --points 4",
    "lyapunov driven.toml --duration 10",
    "resonance driven.toml --vary drive.frequency=2.9:3.1:2",
    *(f"map {kind} driven.toml --size 2x2 -o map.npz" for kind in ("flip", "basins", "lyapunov")),
    f"fit {shlex.quote(str(ROOT / 'tests/compat/format1-fit-data.csv'))}",
    f"track {shlex.quote(str(ROOT / 'docs/simulated-swing.mp4'))} --end 7 -o track.csv",
    "scenes --schema",
    "doctor",
    "view driven.toml --size 64x64 --duration 0.05 --set view.linearised=true",
    "term driven.toml --duration 0.05 --set view.linearised=true",
]


def check_the_force():
    run = glpend.simulate(SPUN)
    assert np.allclose(run.velocities[:, 0], 1 / (1 + 0.5 * run.time))
    assert np.allclose(run.energy + run.heat, 0.5)
    assert np.allclose(glpend.evolve(SPUN, [[0]], [[1]], vary={"brake": [1]})[1], 1 / 3, atol=1e-5)

    linearised = glpend.simulate(SPUN, linearised=True)  # a square has no linear part
    assert (linearised.velocities == 1).all() and not linearised.heat.any()

    # A small change of speed decays as 1 / (1 + brake t)². The first tenth of the run is left out.
    exponents = glpend.lyapunov(SPUN, duration=20).exponents
    assert exponents.sum() == pytest.approx(-2 * np.log(11 / 2) / 18, rel=0.01)

    # At resonance, the drive's work in a cycle is what the brake takes: A² = 3π τ / (8 b ω²).
    rate = 9.81**0.5
    weak = DRIVEN.with_values({"drive.amplitude": 0.01})
    response = glpend.resonance(weak, ("drive.frequency", rate, 1.0001 * rate, 2))
    assert response.amplitude[0] == pytest.approx(np.sqrt(0.03 * np.pi / 4 / 9.81), rel=0.01)

    forces = ObservedRunner(SPUN.with_values({"view.forces": True})).snapshot_at(0).forces
    assert np.sum([force.vector for force in forces], axis=0) == pytest.approx([-0.5, 1])


def check_the_plot_and_the_preset():
    moon = glpend.Scene.load("moon")
    for panel in ("angle", "velocity"):
        glpend.render(moon.with_values({"view.panels": panel}), f"{panel}.png", size=(400, 300))
    assert Path("velocity.png").read_bytes() != Path("angle.png").read_bytes()


def check_every_command():
    assert {line.split()[0] for line in COMMANDS} == set(build_parser()[1])
    with redirect_stdout(io.StringIO()) as schema:
        main(["scenes", "--schema"])
    assert "brake" in json.loads(schema.getvalue())["properties"]
    DRIVEN.save("driven.toml")
    for line in COMMANDS:
        if line.startswith("term"):
            in_a_terminal()
        assert main(shlex.split(line)) == 0, line


if __name__ == "__main__":
    assert Path(glpend.__file__).is_relative_to(Path.cwd())
    check_the_force()
    check_the_plot_and_the_preset()
    check_every_command()
