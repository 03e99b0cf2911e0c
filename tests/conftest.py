import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """No test reads or changes the preferences and the last scene of whoever runs it."""
    monkeypatch.setenv("MARKOV_EXPLORER_STATE", str(tmp_path_factory.mktemp("state")))
