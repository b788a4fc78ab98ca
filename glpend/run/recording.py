"""A run as a scene that replays it."""

from pathlib import Path

from glpend import limits
from glpend.files import whole_file
from glpend.run.simulation import Simulation
from glpend.scene.scene import Scene
from glpend.scene.writing import toml_text
from glpend.version import VERSION


def recording_of(simulation: Simulation, scene: Scene) -> Scene:
    """`scene` with all that has happened in its `simulation`, and lasting as long.

    The scene's own events that are still to come are kept. Past the limit on events, the
    recording ends early, so that it always opens.
    """
    events = [*simulation.history, *simulation.pending]
    duration = simulation.time
    if len(events) > limits.EVENTS:
        duration = min(duration, events[limits.EVENTS].time)
    return scene.with_values({"duration": duration, "events": events[: limits.EVENTS]})


def is_whole(simulation: Simulation) -> bool:
    return len(simulation.history) + len(simulation.pending) <= limits.EVENTS


def save_recording(recording: Scene, simulation: Simulation, path: Path) -> None:
    """Write `recording` under a comment with the state that a replay must end in."""
    count = len(recording.links)
    header = f"# Recorded with glpend {VERSION}.\n"
    if is_whole(simulation):
        header += f"# last angles = {list(simulation.state[:count])}\n"
        header += f"# last velocities = {list(simulation.state[count : 2 * count])}\n"
    with whole_file(path) as draft:
        draft.write_text(header + toml_text(recording, recording.events), encoding="utf-8")
