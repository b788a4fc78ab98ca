"""Swings a pendulum up with a motor that is too weak to lift it, and then balances it.

It writes swing-up.toml. To watch it, run: glpend view swing-up.toml
"""

import math

import glpend

GRAVITY = 9.81  # m/s², on a bob of 1 kg and a rod of 1 m
MAX_TORQUE = 2.0  # N m; holding the rod level would take 9.81


def control(sim: glpend.Simulation) -> dict[str, float]:
    from_top = math.remainder(sim.angles[0] - math.pi, math.tau)
    velocity = sim.velocities[0]
    if abs(from_top) < 0.3:  # balance it, with a proportional-derivative controller
        torque = -40 * from_top - 10 * velocity
    else:  # push the way that it moves, until it has just the energy to stand upright
        torque = 5 * (GRAVITY - sim.energy) * math.copysign(1, velocity)
    return {"links.1.torque": min(max(torque, -MAX_TORQUE), MAX_TORQUE)}


sim = glpend.Simulation(glpend.Scene(title="Swinging up", gravity=GRAVITY))
while sim.time < 12:
    sim.set(control(sim))
    sim.advance(0.01)

print(f"After {sim.time:g} s, the pendulum is at {math.degrees(sim.angles[0]) % 360:.1f}°.")
sim.recording().save("swing-up.toml")
