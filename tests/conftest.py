import pytest
from hypothesis import settings

from glpend.gpu.devices import choose_device, find_devices, headless_context

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_folder_and_no_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture
def gl():
    with headless_context(choose_device(find_devices(), None).number) as context:
        yield context
