"""The main loop of the terminal view, which draws, simulates and reads keys without OpenGL."""

from glpend import interrupts
from glpend.apps.live.controls import Controls
from glpend.apps.live.frame_timer import FrameTimer
from glpend.apps.live.notices import Log
from glpend.apps.live.player import Player
from glpend.apps.terminal.tty import Screen
from glpend.draw.terminal.renderer import draw_in_terminal
from glpend.files import PathLike
from glpend.run.recording import RecordingFile
from glpend.scene.scene import Scene

_FRAME = 1 / 30  # s; a higher frame rate would strain a slow connection


def run_terminal(
    scene: Scene, ascii_only: bool, record: PathLike | None, until: float | None, log: Log
) -> None:
    """Show a scene in the terminal until the user quits or the simulated time reaches `until`."""
    screen, player = Screen(ascii_only), Player(scene, until)
    recording_file = RecordingFile(scene, player.runner, record, log)
    controls = Controls(player, in_window=False)
    with interrupts.deferred() as signals:
        try:
            with screen.in_use():
                timer = FrameTimer(_FRAME)
                while not (controls.is_over or screen.closed or signals):
                    canvas = screen.blank()
                    draw_in_terminal(canvas, player.snapshot(), controls.overlay())
                    screen.present(canvas)
                    player.tick(timer.wait())
                    for name, shift in screen.read_keys():
                        controls.tap(name, shift)
                    recording_file.save_if_due(controls.notice.announce)
        finally:
            recording_file.finish()
    if caution := player.runner.caution():
        log(f"warning: {caution}")
    if signals:
        raise KeyboardInterrupt
