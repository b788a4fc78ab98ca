import os
import subprocess

import pytest
from hypothesis import settings

from glpend.gpu.devices import choose_device, context_on, find_devices
from tests.support import ROOT

os.environ["PYTHONPATH"] = str(ROOT)  # for the processes that the tests start

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_folder_and_no_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture
def gl():
    with context_on(choose_device(find_devices(), None)) as context:
        yield context


@pytest.fixture
def x_server(monkeypatch):
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            yield server
        finally:
            server.terminate()
