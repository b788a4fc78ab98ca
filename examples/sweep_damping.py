"""Sweeps a pendulum's damping, and plots the runs on axes of its own. It writes damping.png."""

import matplotlib.pyplot as plt
import numpy as np

import glpend

scene = glpend.Scene.load("simple").with_values({"links.1.angle": "20 deg", "duration": 15})
figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")

for damping in (1.5, 6.26, 15):
    values = {"links.1.damping": damping, "links.1.name": f"{damping} N m s/rad"}
    glpend.simulate(scene.with_values(values), duration=6).plot(left)

dampings, settling_times = np.linspace(1, 12, 45), []
for damping in dampings:
    run = glpend.simulate(scene.with_values({"links.1.damping": damping}))
    is_moving = np.abs(run.angles[:, 0]) > 0.001 * scene.links[0].angle
    settling_times.append(run.time[is_moving][-1])
right.plot(dampings, settling_times, "o-", markersize=3)
right.set(xlabel="damping (N m s/rad)", ylabel="time to settle within 0.1% (s)")

print(f"It settles soonest with a damping of {dampings[np.argmin(settling_times)]:g} N m s/rad.")
figure.savefig("damping.png")
