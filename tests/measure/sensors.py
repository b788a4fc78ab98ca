"""Simulated recordings from each kind of sensor, with random but seeded pendulums and mountings.

Each function takes a random generator, and returns a header and the columns of a lab file whose
small-angle period is PERIOD.
"""

import math
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from tests.measure.recordings import PERIOD, motion

G = 9.81
LENGTH = G * (PERIOD / math.tau) ** 2
SECONDS = 16
TIME = np.arange(30 * SECONDS) / 30


def pendulum(rng, degrees=(8, 15, 25, 40), seconds=SECONDS):
    """Return the motion of one of a few pendulums, with linear or mixed drag."""
    losses = [(0.03, 0.0), (0.015, 0.02)][rng.integers(2)]
    return motion(int(rng.choice(degrees)), seconds, *losses)


def encoder(rng):
    angle = np.degrees(pendulum(rng)(TIME)[0]) + rng.normal(90, 0.1, len(TIME))
    return "t (s),angle (deg)", TIME, angle


def gyroscope(rng):
    axes = np.outer(Rotation.random(rng=rng).as_matrix()[0], pendulum(rng)(TIME)[1])
    return "t (s),wx (rad/s),wy (rad/s),wz (rad/s)", TIME, *rng.normal(axes + 0.02, 0.01)


def camera(rng, tilt=None, degrees=(10, 20, 40, 60)):
    """Film the bob through a pinhole that looks from up to 30° off the swing's axis."""
    angle, turn = pendulum(rng, degrees)(TIME)[0], rng.uniform(0, math.tau)
    tilt = math.radians(rng.uniform(0, 30) if tilt is None else tilt)
    view = Rotation.from_rotvec(tilt * np.array([math.cos(turn), math.sin(turn), 0]))
    x, y, z = view.apply(np.column_stack([np.sin(angle), 0.7 - np.cos(angle), 0 * angle])).T
    distance = rng.uniform(2, 5)
    pixels = 500 * distance * np.array([x, -y]) / (distance + z) + [[960], [540]]
    return "t (s),x (px),y (px)", TIME, *rng.normal(pixels, 0.4)


def accelerometer(rng, has_gravity=True, radius=None, counts=0):
    """Mount it in any orientation, at `radius` times the pendulum's length from the pivot."""
    swing = pendulum(rng, (12, 20, 30, 45))
    radius = LENGTH * (radius or rng.choice([0.3, 0.9, 1.0, 1.0, 1.1]))
    angle, velocity = swing(TIME + 0.01)
    acceleration = (swing(TIME + 0.011)[1] - swing(TIME + 0.009)[1]) / 0.002
    axes = radius * np.array([acceleration, velocity**2, 0 * TIME])
    axes += has_gravity * G * np.array([np.sin(angle), np.cos(angle), 0 * TIME])
    axes = rng.normal(Rotation.random(rng=rng).as_matrix() @ axes, 0.02)
    if counts:
        return "", 1000 * TIME, *np.rint(axes * counts / G)
    return "t (s),ax (m/s²),ay (m/s²),az (m/s²)", TIME, *axes


def distance_sensor(rng):
    angle = pendulum(rng, (5, 10, 15))(TIME)[0]
    distance = np.hypot(0.5 + LENGTH * np.sin(angle), LENGTH * (1 - np.cos(angle)) - 0.03)
    return "t (s),distance (cm)", TIME, 100 * rng.normal(distance, 0.002)


def crossings(rng, half_width):
    """Return when the bob enters and leaves the beam of a gate that is slightly off centre."""
    time = np.arange(0, 40, 0.002)
    angle = pendulum(rng, (5, 8, 12, 18, 25), 40)(time)[0] - rng.uniform(-0.005, 0.005)
    found = []
    for values in (angle - half_width, angle + half_width):
        rows = np.flatnonzero(np.diff(np.sign(values)))
        found.append(time[rows] - 0.002 * values[rows] / (values[rows + 1] - values[rows]))
    count = min(map(len, found))
    return np.sort([each[:count] for each in found], axis=0)


def gate_passes(rng):
    times = rng.normal(crossings(rng, 0.01)[0] + rng.uniform(1, 9), 2e-4)
    return "", np.arange(1, len(times) + 1), np.rint(1000 * times)


def gate_periods(rng):
    enters, leaves = rng.normal(crossings(rng, 0.01), 2e-5)
    middles = (enters + leaves) / 2
    columns = middles[2:], middles[2:] - middles[:-2], (leaves - enters)[2:]
    return "t (s),Period (s),blocked (s)", *columns


def light_sensor(rng):
    """Sample the light that a lamp casts past the bob, whose shadow falls on the sensor."""
    time = np.arange(200 * SECONDS) / 200
    angle = pendulum(rng, (8, 12, 18, 25))(time)[0]
    shadow = np.exp(-(((angle - rng.uniform(-0.02, 0.02)) / rng.uniform(0.01, 0.04)) ** 2))
    return "t (s),Light (lx)", time, rng.normal(300 - 250 * shadow, 2)


def stopwatch(rng, offset=0.012):
    """Time 10 small swings three times at each of six lengths, which are all measured short."""
    lengths = np.arange(0.3, 1.4, 0.2)
    periods = math.tau * np.sqrt(rng.normal(lengths + offset, 0.001) / G)
    header = "L (cm),10 swings A (s),10 swings B (s),10 swings C (s)"
    return header, 100 * lengths, *rng.normal(10 * periods, 0.1, (3, 6)).round(2)


def table(sensor, seed):
    """Return a sensor's recording as a dict of columns, which is quicker to fit than a file."""
    header, *columns = sensor(np.random.default_rng(seed))
    return dict(zip(header.split(",") if header else range(len(columns)), columns, strict=True))


SENSORS = {
    "an encoder": encoder,
    "a gyroscope": gyroscope,
    "a camera, tilted by up to 30°": camera,
    "a camera, tilted by 30°": partial(camera, tilt=30),
    "an accelerometer": accelerometer,
    "an accelerometer without gravity": partial(accelerometer, has_gravity=False),
    "an accelerometer in raw counts": partial(accelerometer, counts=16384),
    "a distance sensor": distance_sensor,
    "a photogate's passes": gate_passes,
    "a photogate's periods": gate_periods,
    "a light sensor": light_sensor,
}
