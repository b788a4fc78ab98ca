"""The sampled motion of a pendulum, as NumPy arrays."""

from dataclasses import dataclass

from glpend.numerics import FloatArray


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A pendulum's motion, energies and forces at a series of times, as arrays in SI units."""

    time: FloatArray
    angles: FloatArray  # (times, links)
    velocities: FloatArray  # (times, links)
    energy: FloatArray  # kinetic plus potential, with heights from the track
    drive_torque: FloatArray
    kinetic: FloatArray
    potential: FloatArray
    work: FloatArray  # put in so far; energy − work + heat is constant
    heat: FloatArray  # lost so far
    tensions: FloatArray  # (times, links); negative where a link is in compression
    pivot_x: FloatArray
    pivot_y: FloatArray
    positions: FloatArray  # (times, links, 2): the x and y of each link's lower end
