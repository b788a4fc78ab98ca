"""Chooses the time step and length of run for studies of long-term motion, and limits them."""

import math
from collections.abc import Iterator

from glpend import limits
from glpend.errors import InputError, SceneError
from glpend.option_names import option
from glpend.physics.forcing import Forcing
from glpend.physics.linear.frequency_response import slowest_decay_rate
from glpend.physics.linear.normal_modes import lowest_mode_frequency
from glpend.physics.state import State, starting_state
from glpend.physics.step_size import automatic_step, coarse_step, typical_speed
from glpend.run.output.columns import row_size
from glpend.run.timeline import check_step_count
from glpend.scene.schema import Settings

REST_SPEED = 1e-12  # rad/s; a pendulum that is any slower is at rest
_MAX_PERIODS_WITHOUT_CROSSING = 100  # periods of small oscillations
_TRANSIENT_DECAY_TIMES = 25  # the length of the default transient
_MIN_SKIP, _MAX_SKIP = 200, 5000  # points in the default transient
_MIN_DECAY_TIMES = 10  # in a shorter run, the lack of a period means nothing


def study_step(forcing: Forcing, settings: Settings, state: State | None = None) -> float:
    """Return the time step, in seconds, for a long run from `state`, or from the scene's start.

    A step that the user has set is kept. Otherwise a long step is chosen if the pendulum has an
    attractor, which wipes out small errors. A short one is chosen if there is no attractor, because
    the errors add up, and also if there is dry friction, because its force has kinks.
    """
    is_forgiving = forcing.has_attractors and not forcing.has("pivot.friction")
    choose = coarse_step if is_forgiving else automatic_step
    return settings.solver.step or choose(settings, state or starting_state(settings, settings))


def step_cost(forcing: Forcing) -> int:
    """Estimate the CPU time of one step, as a multiple of that for one link on a fixed support."""
    support_moves = forcing.has("pivot.x_amplitude", "pivot.y_amplitude", "pivot.push")
    return len(forcing.settings.links) + 2 * support_moves


def check_section_size(
    settings: Settings, sections: int, points: int, duration: float, step: float
) -> None:
    """Refuse Poincaré sections that would hold too many points, or take too many time steps."""
    limit = limits.SECTION_NUMBERS // row_size(len(settings.links))
    if sections * points > limit:
        raise InputError(
            f"that is {sections * points:,} points, and the limit for this scene is {limit:,}. "
            f"Ask for fewer points{' or values' * (sections > 1)}."
        )
    check_step_count(settings, duration, step, "Ask for fewer points")


def steps_per_period(period: float, max_step: float) -> int:
    """Return the fewest equal steps of at most `max_step` seconds that make up one `period`."""
    steps = max(math.ceil(min(period / max_step, 1e300) - 1e-9), 1)
    if steps > limits.PERIOD_STEPS:
        raise SceneError(
            f"one period, of {period:.3g} s, would take {steps:.2g} steps of {max_step:g} s, "
            f"and the limit is {limits.PERIOD_STEPS:,}. Raise the frequency, or lower the drive, "
            "speed or damping that makes the step so short."
        )
    return steps


def return_time(forcing: Forcing) -> float:
    """Return the time between Poincaré points, in seconds.

    It is the forcing's period. With no periodic forcing, it is an estimate of the natural period.
    """
    return float(forcing.period()) if forcing.frequency_paths else _natural_period(forcing.settings)


def crossing_timeout(settings: Settings) -> float:
    """Return the longest time, in seconds, to wait for an unforced pendulum's Poincaré point."""
    return _MAX_PERIODS_WITHOUT_CROSSING * _natural_period(settings)


def transient_points(forcing: Forcing) -> int:
    """Return the default number of Poincaré points to discard while a transient dies away.

    The number is 0 if the pendulum has no attractor to settle on.
    """
    if not forcing.has_attractors:
        return 0
    decay = max(_decay_per_point(forcing), _TRANSIENT_DECAY_TIMES / _MAX_SKIP)
    return max(math.ceil(_TRANSIENT_DECAY_TIMES / decay / 100) * 100, _MIN_SKIP)


def light_damping_caution(forcing: Forcing, points: int) -> Iterator[str]:
    """Yield a warning if damping is so light that a transient may outlast `points` Poincaré points.

    Motion that shows no period in so short a run may still become periodic later.
    """
    decay = _decay_per_point(forcing)
    if forcing.has_attractors and 1e-9 < decay < _MIN_DECAY_TIMES / points:
        enough = float(f"{_TRANSIENT_DECAY_TIMES / decay:.1g}")
        yield (
            "not converged: the damping is so light that motion with no period may still be a "
            f"transient. Raise {option('skip')} to about {enough:,.0f}."
        )


def _decay_per_point(forcing: Forcing) -> float:
    """Return the e-folds by which the slowest transient decays between two Poincaré points."""
    return slowest_decay_rate(forcing.settings) * return_time(forcing)


def _natural_period(settings: Settings) -> float:
    """Return the period of the pendulum's slowest normal mode, in seconds.

    With no gravity nothing oscillates, so return the time for one rotation at a typical speed.
    """
    if settings.gravity:
        return math.tau / lowest_mode_frequency(settings)
    return math.tau / typical_speed(settings, starting_state(settings, settings))
