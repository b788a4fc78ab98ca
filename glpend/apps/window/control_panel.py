"""The window's control panel: the settings that the scene is about, and then all the others."""

from collections.abc import Callable

from glpend import limits
from glpend.apps.window.recorder import Recorder
from glpend.apps.window.setting_rows import SettingRows
from glpend.draw.gl.widgets import Widgets
from glpend.draw.layout import Box
from glpend.draw.theme import Color, Palette, scene_palette
from glpend.scene import editing
from glpend.scene.main_settings import main_settings
from glpend.scene.paths import declaration_of, declarations_for
from glpend.scene.pendulums import pendulum_names, pendulums_of
from glpend.scene.scene import Scene
from glpend.scene.schema import SettingRole, Settings

WIDTH = 23  # in heights of the panel's text
# The headings of the tables of settings that follow the links and the springs.
_HEADINGS = {
    "drive": "Drive",
    "": "Gravity and air",
    "pivot": "Support",
    "view": "View",
    "solver": "Solver",
}
# The mouse, the keys and the toolbar change these settings, so the panel leaves them out.
_NOT_IN_PANEL = ("pivot.push", "pivot.x", "view.center", "view.track", "view.panels")


class ControlPanel:
    """A side panel whose fields and sliders edit the running scene."""

    def __init__(self, recorder: Recorder, widgets: Widgets, rows: SettingRows) -> None:
        self._recorder, self._widgets, self._rows = recorder, widgets, rows
        self.is_open = False
        self._edit: Callable[[Scene], Scene] | None = None  # what a button has just asked for

    def draw(self, box: Box, em: int) -> None:
        """Draw the control panel for one frame, and apply any edits that the user has made."""
        widgets = self._widgets
        with widgets.area("controls", box, em):
            widgets.text("Settings", widgets.colors.text)
            widgets.at_right(3.6)
            self.is_open = not widgets.button("Close###close settings", width=3.6)
            with self._rows.showing_errors("parts"):
                edit, self._edit = self._edit, None
                if edit:
                    self._recorder.restart_with(edit)
            settings = self._recorder.player.runner.settings
            colors = scene_palette(settings)  # the scene may have changed since the frame began
            with widgets.scrolling("rows"):
                self._draw_main_settings(settings, colors)
                widgets.text("All settings", colors.text)
                self._draw_all_settings(settings, colors)

    def _draw_main_settings(self, settings: Settings, colors: Palette) -> None:
        """Draw the few settings that the scene is about, under the names of their links."""
        paths, pendulums = main_settings(self._recorder.player.scene), pendulums_of(settings.links)
        titles = [f"Link {n}" for n, _ in enumerate(settings.links, 1)]
        if len(pendulums) == len(titles):
            titles = pendulum_names(settings)
        for index, title in enumerate(titles if len(titles) > 1 else ()):
            if own := [path for path in paths if path.startswith(f"links.{index + 1}.")]:
                self._widgets.text(f"● {title}", colors.links[index])
                paths = [path for path in paths if path not in own]
            for path in own:
                self._rows.draw(path, colors.links[index], "main ")
        for path in paths:
            self._rows.draw(path, colors.force if "drive" in path else colors.bob, "main ")

    def _draw_all_settings(self, settings: Settings, colors: Palette) -> None:
        """Draw the groups of settings, and the buttons that add or remove parts."""
        pendulums, names = pendulums_of(settings.links), pendulum_names(settings)
        heading = self._widgets.heading
        for pendulum, name in zip(pendulums, names, strict=True):
            for index in pendulum:
                note = (name, colors.links[index]) if len(pendulums) > 1 else None
                if heading(f"Link {index + 1}", note):
                    if index == pendulum.start:
                        self._draw_pendulum_buttons(settings, pendulum)
                    self._draw_table(f"links.{index + 1}", colors.links[index])
        for index in range(len(settings.springs)):
            if heading(f"Spring {index + 1}"):
                self._draw_edit_button("Remove the spring", editing.without_spring, index)
                self._draw_table(f"springs.{index + 1}", colors.muted)
        for table, text in _HEADINGS.items():
            if heading(text):
                self._draw_table(table, colors.force if table == "drive" else colors.bob)

    def _draw_pendulum_buttons(self, settings: Settings, pendulum: range) -> None:
        """Draw the buttons that lengthen, shorten, copy or remove a pendulum, or add a spring."""
        room, pendulums = limits.LINKS - len(settings.links), pendulums_of(settings.links)
        button, beside = self._draw_edit_button, self._widgets.beside
        button("Add a link", editing.with_link_added, pendulum, enabled=room > 0)
        beside()
        button("Remove the last", editing.without_links, pendulum[-1:], enabled=len(pendulum) > 1)
        button(
            "Add a pendulum", editing.with_pendulum_added, pendulum, enabled=room >= len(pendulum)
        )
        if len(pendulums) > 1:
            beside()
            button("Remove this one", editing.without_links, pendulum)
            place = pendulums.index(pendulum)
            side, other = (
                ("next", place + 1) if pendulum != pendulums[-1] else ("previous", place - 1)
            )
            has_room = len(settings.springs) < limits.SPRINGS
            button(
                f"Join to the {side} by a spring",
                editing.with_spring_added,
                pendulum,
                pendulums[other],
                enabled=has_room,
            )

    def _draw_edit_button(
        self, text: str, edit: Callable[..., Scene], *parts: object, enabled: bool = True
    ) -> None:
        """Draw a button that asks for the scene to be replaced by `edit(scene, *parts)`."""
        if self._widgets.button(f"{text}##{parts}", enabled=enabled):
            self._edit = lambda scene: edit(scene, *parts)

    def _draw_table(self, table: str, color: Color) -> None:
        """Draw the settings of one table, such as "drive", with sliders of this colour."""
        scene = self._recorder.player.scene
        for path in declarations_for(scene):
            belongs = table == ("view" if path == "title" else path.rpartition(".")[0])
            if belongs and _is_in_panel(path, scene):
                self._rows.draw(path, color)


def _is_in_panel(path: str, scene: Scene) -> bool:
    """Return whether the panel offers a setting. Some matter only if there are several links."""
    *_, table, name = ("", *path.split("."))
    if name in ("anchor", "name", "color"):
        tops = [str(pendulum.start + 1) for pendulum in pendulums_of(scene.links)]
        return len(tops) > 1 and table in tops
    if path == "drive.link":
        return len(scene.links) > 1
    is_fixed = declaration_of(path).role is SettingRole.FIXED and name != "between"
    return not is_fixed and path not in _NOT_IN_PANEL
