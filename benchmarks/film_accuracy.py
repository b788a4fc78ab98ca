"""Finds g from 50 simulated films, whose circumstances are drawn at random.

Usage: python benchmarks/film_accuracy.py [FIRST_SEED]
"""

import sys
import tempfile
from multiprocessing import Pool
from pathlib import Path

import glpend
from glpend.errors import InputError

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests.measure.film.films import GRAVITY, random_shot

COUNT = 50


def trial(seed: int) -> tuple[bool, bool, bool]:
    """Return whether g is within 0.2%, within its 95% interval, and over 1% off with no warning."""
    shot = random_shot(seed)
    with tempfile.TemporaryDirectory() as folder:
        try:
            fit = glpend.fit(shot.write(Path(folder) / "film.mp4"), length=shot.pendulums[0].length)
        except InputError as error:
            print(f"{seed:3}: refused: {str(error).partition(': ')[2]}", flush=True)
            return False, False, False
    miss, error = fit.gravity / GRAVITY - 1, fit.gravity_error / GRAVITY
    print(f"{seed:3}: {miss:+.3%} ± {error:.3%}, with {len(fit.cautions)} warnings", flush=True)
    return abs(miss) < 0.002, abs(miss) < 1.96 * error, abs(miss) > 0.01 and not fit.cautions


if __name__ == "__main__":
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    with Pool() as pool:
        close, covered, silent = map(
            sum, zip(*pool.imap(trial, range(first, first + COUNT)), strict=True)
        )
    print(
        f"Of {COUNT}: {close} within 0.2%, {covered} within the interval, {silent} silently wrong"
    )
