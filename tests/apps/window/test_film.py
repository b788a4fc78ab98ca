"""A student checks a film in the window."""

from dataclasses import replace
from pathlib import Path

import pytest

from glpend.cli.main import main
from scripts.simulated_film import PATH
from tests.measure.film.films import Pendulum, Shot
from tests.support import sends_input

pytestmark = sends_input


def fitted(user):
    """Wait until the film's pane has finished its work, and has shown the outcome."""
    yield from user.until(lambda: user.interface.film.screen and not user.interface.film._job)
    yield from user.frames(2)


def test_a_dropped_film_plays_and_a_typed_length_gives_g_a_figure_and_a_simulation(user):
    def script():
        pane = user.interface.film
        yield from user.drop(PATH)
        yield from fitted(user)
        assert user.shows("Period = 1.849") and pane.screen.time > 0
        yield from user.enter("film length", "long")
        assert '"Length" is "long"' in user.notice and user.shows('"Length" is "long"')
        yield from user.enter("film length", "85cm")
        yield from user.enter("film length_error", "2mm")
        yield from fitted(user)
        assert user.shows("± 0.023 m/s²") and pane.outcome.fit.gravity == pytest.approx(9.81, 1e-3)

        yield from user.key("space")
        assert pane.screen.is_paused
        time = 5 if pane.screen.time > 10 else 15  # a click on the knob itself would not move it
        yield from user.click(user.along("film time", time / 20))
        yield from user.until(lambda: pane.screen._drawn[0] == pytest.approx(time, abs=0.1))

        yield from user.click("Save figure…")
        yield from user.enter("file name", "report.png")
        yield from user.until(Path("report.png").exists)
        yield from user.click("Simulate")
        assert not pane.screen and user.recorder.measured is not None
        assert user.player.scene.links[0].length == 0.85

    user(script)


def test_a_click_chooses_between_two_pendulums(user):
    left = Pendulum(length=0.4, radius=0.014, x=-0.2)
    shot = Shot((left, replace(left, x=0.2, length=0.3)), seconds=7, view=2)
    film = shot.write(Path("two.mp4"))

    def script():
        pane = user.interface.film
        yield from user.drop(film)
        yield from fitted(user)
        assert user.shows("shows 2 pendulums")
        yield from user.key("space")
        for index in (1, 0):
            box = user.widgets.boxes["film frame"]
            pixel = shot.bob(pane.screen._drawn[0], index) * box.width / shot.size[0] + box[:2]
            yield from user.click(tuple(pixel))
            yield from fitted(user)
            assert pane.outcome.fit.period == pytest.approx(shot.pendulums[index].period, 0.002)
        yield from user.click((box.left + 3, box.top + 3))
        yield from user.until(lambda: user.shows("the bob is unchanged"))
        yield from fitted(user)
        assert pane.outcome.fit.period == pytest.approx(left.period, 0.002)
        yield from user.click("close film")
        assert not pane.screen and user.shows("timeline slider")

    user(script)


def test_a_film_that_cannot_be_read_leaves_the_simulation_running(user):
    def script():
        Path("bad.mp4").write_text("no film", "utf-8")
        yield from user.drop("bad.mp4")
        assert "not a film that can be read" in user.notice and not user.interface.film.screen

    user(script)


def test_the_command_line_opens_a_film_by_its_name_alone(desktop, monkeypatch):
    from glpend.apps.window.film_screen import FilmScreen

    draw, times = FilmScreen.draw, []
    monkeypatch.setattr(FilmScreen, "draw", lambda x, *rest: times.append(x.time) or draw(x, *rest))
    assert main([str(PATH), "--duration", "0.5", "--size", "320x400"]) == 0
    assert max(times) > 0
