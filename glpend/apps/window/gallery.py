"""A dialog that shows a picture of each preset, by topic, and opens the one that is clicked."""

import numpy as np
from PIL import Image

from glpend.apps.window.recorder import Recorder
from glpend.assets import asset
from glpend.draw.gl.widgets import Widgets
from glpend.draw.layout import Box
from glpend.scene.preset_topics import preset_title, presets_by_topic
from glpend.scene.scene import Scene
from glpend.scene.toml_reader import preset_summary, presets

_CARD_WIDTH, _GAP, _MARGINS = 10.5, 0.6, 2.8  # in text heights


class Gallery:
    """The gallery of presets."""

    def __init__(self, recorder: Recorder, widgets: Widgets) -> None:
        self._recorder, self._widgets = recorder, widgets
        self.is_open = False
        self._topics: dict[str, list[tuple[str, str, int | None]]] = {}  # name, summary, texture

    def draw(self, room: Box, em: int) -> None:
        """Draw the gallery over most of `room`, and load any preset that is clicked."""
        widgets, box = self._widgets, room.inset(em)
        columns = max(int((box.width / em - _MARGINS + _GAP) / (_CARD_WIDTH + _GAP)), 1)
        width = int(((box.width / em - _MARGINS + _GAP) / columns - _GAP) * em)
        self._topics = self._topics or self._load()
        with widgets.area("gallery", box, em, floats=True):
            widgets.text("Presets: click one to open it", widgets.colors.text)
            widgets.at_right(3.6)
            self.is_open = not widgets.button("Close###close gallery", width=3.6)
            with widgets.scrolling("presets"):
                for topic, cards in self._topics.items():
                    widgets.text(topic, widgets.colors.bob)
                    for index, (name, summary, texture) in enumerate(cards):
                        if index % columns:
                            widgets.beside(_GAP)
                        size, is_on = (width, width * 9 // 16), name == self._recorder.name
                        if widgets.card(name, texture, size, preset_title(name), summary, is_on):
                            self.is_open = False
                            with self._recorder.announcing_errors():
                                self._recorder.load(Scene.load(name), name)

    def _load(self) -> dict[str, list[tuple[str, str, int | None]]]:
        files = presets()
        return {
            topic: [(name, preset_summary(files[name]), self._texture(name)) for name in names]
            for topic, names in presets_by_topic().items()
        }

    def _texture(self, name: str) -> int | None:
        if not (path := asset("resources", "gallery") / f"{name}.png").exists():
            return None
        with Image.open(path) as image:
            return self._widgets.gui.add_texture(np.asarray(image.convert("RGBA")))
