"""Repeats a study with shorter time steps until its result passes a check of its accuracy."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from glpend import limits
from glpend.analysis.results import StudyResult
from glpend.run.accuracy import Check

_Result = TypeVar("_Result", bound=StudyResult)


def refined(attempt: Callable[[int], tuple[_Result, Check]]) -> _Result:
    """Return the result of `attempt(halvings)`, with the step halved as often as its check needs.

    A step that the user has set is never halved. A result that still fails gets a caution.
    """
    halvings = 0
    while True:
        result, check = attempt(halvings)
        if not (caution := check.caution(result.scene, result.step)):
            return result
        if result.scene.solver.step or halvings == limits.STUDY_HALVINGS:
            return replace(result, cautions=(*result.cautions, caution))
        # RK4's error falls sixteenfold with each halving.
        halvings = min(halvings + math.ceil(math.log(check.excess, 16)), limits.STUDY_HALVINGS)
