"""Follows the changes of picture that fade: from one title, or one followed link, to the next."""

import math

from glpend.numerics import smoothstep
from glpend.physics.engine import Point
from glpend.run.applied_event import AppliedEvent
from glpend.run.snapshot import Caption, Focus
from glpend.scene.schema import Settings

_PAN_SECONDS = 1.0  # of playing time, if the event that changes view.follow gives none


class Transitions:
    """Remembers the latest events that changed the title and the link that the camera follows."""

    def __init__(self, start: Settings) -> None:
        self._titles, self._title_fade = ("", start.title), (-math.inf, 1.0)
        # The camera aims at a weighted mean of the links' ends. Link 0 is the fixed camera.
        self._old_weights, self._link = {0: 1.0}, start.view.follow
        self._pan = (-math.inf, 1.0)  # its start and its length, in s

    def follow(self, applied: AppliedEvent) -> None:
        """Begin any transitions that an event causes."""
        event, before, after = applied.event, applied.before, applied.after
        if after.title != before.title:
            self._titles = before.title, after.title
            self._title_fade = (event.time, event.over) if event.over else (-math.inf, 1.0)
        if after.view.follow != self._link:
            self._old_weights, self._link = self._weights(event.time), after.view.follow
            self._pan = event.time, event.over or _PAN_SECONDS * after.view.speed

    def caption(self, time: float) -> Caption:
        """Return the title to show. The old one fades out, and then the new one fades in."""
        (old, new), (start, over) = self._titles, self._title_fade
        fraction = (time - start) / over
        if not old:
            return Caption(new, smoothstep(fraction))
        if not new:
            return Caption(old * (fraction < 1), 1 - smoothstep(fraction))
        return Caption(old if fraction < 0.5 else new, smoothstep(abs(2 * fraction - 1)))

    def focus(self, time: float, ends: list[Point]) -> Focus:
        """Return what the camera aims at, given the ends of the links at `time`."""
        weights = {link: x for link, x in self._weights(time).items() if link}
        point = sum(weight * complex(*ends[link - 1]) for link, weight in weights.items())
        return Focus(point.real, point.imag, sum(weights.values()))

    def _weights(self, time: float) -> dict[int, float]:
        fraction = smoothstep((time - self._pan[0]) / self._pan[1])
        weights = {link: (1 - fraction) * x for link, x in self._old_weights.items()}
        return weights | {self._link: weights.get(self._link, 0.0) + fraction}
