"""Balances an upright pendulum by pushing its support, and films it. It writes balance.mp4."""

import math

import glpend


def control(sim: glpend.Simulation) -> dict[str, float]:
    lean = math.pi - sim.angles[0]  # to the right
    # Run under the bob. To get back to the middle, first move away, so that it leans that way.
    push = 40 * lean - 12 * sim.velocities[0] + 3 * sim.pivot_x + 5 * sim.pivot_velocity
    return {"pivot.push": push}


scene = glpend.Scene(title="Balancing on a cart", links=[{"angle": "168 deg"}], duration=6)
scene = scene.with_values({"pivot.track_drag": 0, "pivot.track_length": 2.5})
run = glpend.simulate(scene, control=control)
angle, distance = math.degrees(run.angles[-1, 0]), abs(run.pivot_x[-1])
print(f"It ends at {angle:.0f}°, and {distance:.1f} m from the middle.")
glpend.render(scene, "balance.mp4", control=control, size=(640, 360), fps=30)
