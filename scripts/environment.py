"""Makes .venv from the pinned versions, and sees to the system packages.

Usage: environment.py run [GLPEND ARGS] | test | lint. It does nothing if all is in place, and it
prints only to standard error. It runs before anything is installed, so it needs only Python.
"""

from __future__ import annotations

import ctypes
import fcntl
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"

# Debian's and Ubuntu's packages, each with the library or program that shows it is there.
GL = {"libegl1": "libEGL.so.1", "libgl1": "libGL.so.1"}
WINDOW = GL | {"libxrender1": "libXrender.so.1"}
TESTS = WINDOW | {"xvfb": "Xvfb", "xdotool": "xdotool"}
NEEDS_NO_GL = {"simulate", "term", "info", "scenes", "--version", "--help", "-h"}
NEEDS_NO_GL |= {"poincare", "lyapunov", "resonance", "fit"}
NEEDS_NO_WINDOW = {"render", "bifurcation"}


def system_packages(purpose: str, command: str, writes_a_file: bool) -> dict[str, str]:
    if purpose == "test":
        return TESTS
    if purpose == "lint" or command in NEEDS_NO_GL:
        return {}
    return GL if writes_a_file else WINDOW


def is_present(name: str) -> bool:
    if ".so" not in name:
        return shutil.which(name) is not None
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def install_system_packages(packages: list[str]) -> bool:
    """Install them if we are root with apt, or else print the line that does."""
    names = " ".join(packages)
    if os.geteuid() == 0 and shutil.which("apt-get"):
        say(f"Installing system packages: {names}")
        call(["apt-get", "update", "-qq"])
        if call(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]):
            return True
    say("System packages are missing. On Debian or Ubuntu, run:")
    say(f"  sudo apt-get update && sudo apt-get install {names}")
    return False


def make_environment(extra: str) -> None:
    inputs = [(ROOT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml")]
    fingerprint = hashlib.sha256(b"".join([bytes(ROOT), *inputs])).hexdigest()
    stamp, python = VENV / f"installed-{extra or 'run'}", VENV / "bin" / "python"
    if python.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    say("Installing glpend's Python packages into .venv; this happens once.")
    if not (python.exists() and (VENV / "bin" / "pip").exists()):
        has_pip = importlib.util.find_spec("ensurepip") or install_system_packages(["python3-venv"])
        if not (has_pip and call([sys.executable, "-m", "venv", "--clear", str(VENV)])):
            sys.exit("error: could not make .venv; see above.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not call([*pip, "-c", "constraints.txt", "-e", f".[{extra}]" if extra else "."]):
        sys.exit("error: pip could not install the packages; see above. Then run this again.")
    stamp.write_text(fingerprint)


def call(command: list[str]) -> bool:
    variables = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr}
    return subprocess.run(command, cwd=ROOT, env=variables, **streams).returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main(purpose: str, command: str = "view", *rest: str) -> None:
    with (ROOT / "constraints.txt").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once take turns
        writes = command in NEEDS_NO_WINDOW or any(
            flag.startswith(("-o", "--output")) for flag in rest
        )
        needed = system_packages(purpose, command, writes) if sys.platform == "linux" else {}
        missing = [package for package, sign in needed.items() if not is_present(sign)]
        # doctor goes on regardless, since finding what is missing is its job.
        if missing and not install_system_packages(missing) and command != "doctor":
            sys.exit(1)
        make_environment("" if purpose == "run" else purpose)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("error: glpend needs Python 3.11 or newer. Set PYTHON to one, or install one.")
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
