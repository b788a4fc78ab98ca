"""The main loop of the window, which simulates, draws and handles input."""

from contextlib import ExitStack, closing
from functools import partial

from glpend import interrupts
from glpend.apps.live.frame_timer import FrameTimer
from glpend.apps.live.keys import Action
from glpend.apps.live.notices import Log, capitalised
from glpend.apps.live.player import Player
from glpend.apps.window import input_events
from glpend.apps.window.control_panel import ControlPanel
from glpend.apps.window.display import Display
from glpend.apps.window.recorder import Recorder
from glpend.apps.window.screenshot import save_screenshot
from glpend.draw.gl.canvas import Pixels
from glpend.draw.gl.widgets import EDITING_KEYS, Widgets
from glpend.draw.renderer import Renderer
from glpend.ensemble.scene_ensemble import open_ensemble
from glpend.gpu.devices import is_software
from glpend.gpu.pose_buffers import PoseBuffers
from glpend.jobs.arguments import read_size
from glpend.scene.scene import Scene

_FRAMES_TO_APPEAR = 2  # ImGui measures what has just opened in one frame, and shows it in the next


def run_window(recorder: Recorder, size: object, warn: Log) -> Scene:
    """Show a simulation in a window until it ends or the user quits, and return its recording.

    The recording is a scene that replays what happened. If the user started another simulation in
    the window, as by choosing a preset, the result is the recording of the last simulation. At the
    end, `warn` is told if that simulation was inaccurate.
    """
    title = _title(recorder.player.scene.title)
    # Signals wait for the end of a frame, so that the recording never holds half an event.
    with interrupts.deferred() as signals, closing(Display(title, read_size(size))) as display:
        display.on_disconnect(recorder.log, recorder.finish)
        try:
            with ExitStack() as stack:
                Window(recorder, display, stack).run(signals)
        finally:
            recording = recorder.finish()
    if caution := recorder.player.runner.caution():
        warn(caution)
    if signals:
        raise KeyboardInterrupt
    return recording


class Window:
    """Draws a running scene and its control panel, and routes keyboard and mouse input to them."""

    def __init__(self, recorder: Recorder, display: Display, stack: ExitStack) -> None:
        """Create the window's renderer and control panel.

        Closing `stack` releases the OpenGL objects that they use.
        """
        self._recorder, self._display = recorder, display
        renderer = Renderer(display.context, display.size, low_detail=is_software(display.context))
        self._renderer = stack.enter_context(closing(renderer))
        self._widgets = Widgets(renderer.gui)
        self._panel = ControlPanel(recorder, self._widgets)
        self._frames_to_wait = 0  # before more input is handled
        self._ensemble_stack = stack.enter_context(ExitStack())
        self._player: Player | None = None

    def run(self, signals: list[int]) -> None:
        """Simulate, draw and act on input in a loop, until the simulation ends or the user quits.

        The loop also ends once a signal handler appends a signal, such as SIGINT, to the list
        `signals`.
        """
        self._update_ensemble()
        self._recorder.player.runner.engine.compile_stepping()
        self._draw()  # the first frame compiles the shaders, and its time should not count
        timer = FrameTimer()
        while not (self._recorder.controls.is_over or self._display.closed or signals):
            self._update_ensemble()
            self._recorder.player.tick(timer.wait(), self._display.shift)
            self._draw()
            if not self._display.closed:
                self._handle_input()
            self._recorder.save_if_due()

    def _update_ensemble(self) -> None:
        """If a new simulation has begun, replace the perturbed copies of the pendulum.

        The old simulation's copies are released. New ones are made if the new scene asks for them.
        """
        if (player := self._recorder.player) is not self._player:
            self._ensemble_stack.close()
            ensemble = open_ensemble(self._display.context, player.scene, player.runner, self._warn)
            self._player = player
            self._ensemble = player.follower = self._ensemble_stack.enter_context(ensemble)

    def _warn(self, warning: str) -> None:
        """Show a warning both in the log and in the window."""
        self._recorder.log(f"warning: {warning}")
        self._recorder.controls.notice.announce(capitalised(warning))

    def _poses(self) -> PoseBuffers | None:
        """Return the GPU buffers that hold the present poses of the pendulum's perturbed copies.

        Return None if the scene has no such copies.
        """
        return self._ensemble.poses_at(self._recorder.player.time) if self._ensemble else None

    def _draw(self) -> None:
        """Show one frame: the pendulum, the text over it and the control panel."""
        panel, size, snapshot = self._panel, self._display.size, self._recorder.player.snapshot()
        button_width = 0 if panel.is_open else panel.box(size).width
        overlay = self._recorder.controls.overlay()._replace(right_margin=button_width)
        self._renderer.resize(size)
        self._frame = self._renderer.draw(
            snapshot, overlay, partial(panel.draw, size), panel.width(size), self._poses()
        )
        self._display.present(self._renderer.canvas)

    def _handle_input(self) -> None:
        """Handle the queued mouse and keyboard events, stopping after a click or a text edit.

        The rest wait for a later frame, so that the control panel's widgets see each one in turn.
        """
        recorder, events = self._recorder, self._display.events
        if self._frame.snapshot.start is not recorder.player.runner.start:
            return  # the frame on the screen is from the previous take
        self._frames_to_wait = max(self._frames_to_wait - 1, 0)
        while events and not (self._frames_to_wait or recorder.controls.is_over):
            self._handle(events.popleft())
        recorder.mouse.update(self._frame)
        self._display.show_hand_cursor(recorder.mouse.is_on_a_part(self._frame))
        self._display.show_title(_title(self._frame.snapshot.settings.title))

    def _handle(self, event: input_events.InputEvent) -> None:
        """Pass one mouse or keyboard event to the control panel or to the pendulum."""
        widgets, mouse = self._widgets, self._recorder.mouse
        match event:
            case input_events.MouseMove(pixel):
                mouse.pixel = pixel
                widgets.move_mouse(pixel)
            case input_events.Wheel(notches):
                widgets.scroll(notches)
                mouse.scroll(self._frame, notches)
            case input_events.MouseButton(is_left, is_down):
                if is_left:
                    widgets.set_button(is_down)
                if not is_down:
                    mouse.update(self._frame)  # the drag ends where the button was released
                    mouse.release()
                elif not self._panel.box(self._display.size).contains(mouse.pixel):
                    mouse.press(self._frame, grabs=is_left)
                self._frames_to_wait = 1 if is_down else _FRAMES_TO_APPEAR
            case input_events.FocusLost():
                self._recorder.player.release_all()
                mouse.release()
            case input_events.KeyChange(name, False, shift):
                self._recorder.controls.key_up(name)
                if name in EDITING_KEYS:
                    widgets.set_key(name, False, shift, False)
                    self._frames_to_wait = int(widgets.is_typing)
            case input_events.KeyChange(name, True, shift, is_shortcut) if widgets.is_typing:
                if name in EDITING_KEYS:
                    widgets.set_key(name, True, shift, is_shortcut)
                    self._frames_to_wait = 1
            case input_events.TypedText(text) if widgets.is_typing:
                widgets.type("".join(filter(str.isprintable, text)))
                self._frames_to_wait = 1
            case input_events.KeyChange(name, True, shift, False):
                self._press(name, shift)
            case input_events.TypedText(text, is_repeat, shift) if not text.isalnum():
                # Punctuation is recognised as text, because its keys differ between layouts.
                # Text repeats while a key is held, which suits only the dot that steps.
                if text == "." or not is_repeat:
                    self._press(text, shift)

    def _press(self, name: str, shift: bool) -> None:
        """Act on a key press in the main window: take a screenshot, or toggle the control panel.

        Any other key is passed on to the running simulation.
        """
        controls = self._recorder.controls
        action = controls.actions.get(name)
        closes_panel = name == "ESCAPE" and self._panel.is_open and not controls.shows_help
        if action is Action.SCREENSHOT:
            controls.notice.announce(save_screenshot(self._picture()))
        elif action is Action.CONTROLS or closes_panel:
            self._panel.is_open = not self._panel.is_open
            self._frames_to_wait = _FRAMES_TO_APPEAR
        else:
            if action is Action.RESET:
                self._recorder.mouse.release()
            controls.key_down(name, shift)

    def _picture(self) -> Pixels:
        """Return the present frame's pixels as a video would show them: no hints or controls."""
        # The window's own renderer would drop a held slider in a frame that has no panel.
        with closing(Renderer(self._display.context, self._display.size)) as renderer:
            return renderer.picture(self._recorder.player.snapshot(), self._poses())


def _title(scene_title: str) -> str:
    """Return the text for the window's title bar."""
    return f"{scene_title} – glpend" if scene_title else "glpend"
