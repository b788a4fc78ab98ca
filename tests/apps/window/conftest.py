import pytest

from tests.apps.window.user import User


@pytest.fixture
def user(desktop, monkeypatch):
    return User(monkeypatch)
