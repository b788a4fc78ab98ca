"""Times the tracking of a minute of 1080p against decoding it, and compares ten minutes' memory.

Usage: python benchmarks/film.py [FOLDER]. The films take some minutes to make, and a FOLDER keeps
them for the next run.
"""

import statistics
import sys
import tempfile
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path

import av
from video import run

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests.measure.film.films import Pendulum, Shot

REPEATS = 3
PHONE = {"b": "16M", "crf": "-1", "threads": "0"}  # the bit rate of a phone's 1080p at 30 a second
MESSAGE = PHONE | {"b": "2M"}  # about what a messaging app leaves
STILL = Shot((Pendulum(release=2),), 60, size=(1920, 1080), wall="shelves", shadow=0.3, noise=4)
FILMS = {
    "still": replace(STILL, encoding=PHONE),
    "hand-held": replace(STILL, shake=0.5, encoding=PHONE),
    "compressed": replace(STILL, encoding=MESSAGE),
}
DECODE = """import av, sys
with av.open(sys.argv[1]) as film:
    film.streams.video[0].thread_type = "AUTO"
    for frame in film.decode(video=0): pass"""


def compare(path: Path, repeats: int) -> None:
    """Time the two commands alternately, and print the medians and the tracker's peak memory."""
    decode = [sys.executable, "-c", DECODE, path.name]
    track = [sys.executable, "-m", "glpend", "track", path.name, "-o", "track.csv"]
    turns = [(run(decode, path.parent), run(track, path.parent)) for _ in range(repeats)]
    decoding, tracking = (statistics.median(turn[side][0] for turn in turns) for side in (0, 1))
    print(
        f"{path.stem:12} decoding {decoding:5.1f} s, tracking {tracking:5.1f} s: "
        f"{tracking / decoding:.2f} times as long, in {max(x[1][1] for x in turns):.0f} MB",
        flush=True,
    )


def repeated(source: Path, path: Path, count: int) -> Path:
    """Write a minute's film several times over, without encoding it again."""
    with av.open(str(path), "w") as output:
        for number in range(count):
            with av.open(str(source)) as film:
                video = film.streams.video[0]
                stream = output.streams[0] if number else output.add_stream_from_template(video)
                for packet in filter(lambda packet: packet.size, film.demux(video)):
                    shift = round(60 * number / video.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = stream
                    output.mux(packet)
    return path


def main(folder: Path) -> None:
    paths = {folder / f"{name}.mp4": shot for name, shot in FILMS.items()}
    with Pool() as pool:  # a command's peak memory would include that of a large parent process
        pool.starmap(Shot.write, [(x, path) for path, x in paths.items() if not path.exists()])
    for path in paths:
        compare(path, REPEATS)
    compare(repeated(folder / "hand-held.mp4", folder / "ten-minutes.mp4", 10), 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary))
