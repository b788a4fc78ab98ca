"""The perturbed copies of a pendulum, and their trails."""

from glpend import Scene
from glpend.run.observers.perturbed_copies import PerturbedCopies
from glpend.run.runner import Runner
from glpend.run.stepping_loop import BATCH_STEPS, Stepper


def test_a_copy_and_its_trail_do_not_depend_on_how_the_steps_are_grouped():
    runner, steps = Runner(Scene()), BATCH_STEPS + 9
    engine, outcomes = runner.engine, []
    for size in (1, steps):
        copies = PerturbedCopies(Scene())
        copies.add(runner.state)
        for first in range(0, steps, size):
            copies.take_steps(Stepper(engine), 1.0, 0.0, range(first, first + size))
        (trail,) = copies.trails[0].paths(steps * engine.step, [(0.0, 0.0)], 100.0)
        outcomes.append((copies.states, trail.tolist()))
    assert len(trail) > 10
    assert outcomes[0] == outcomes[1]
