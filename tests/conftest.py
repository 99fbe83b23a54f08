import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=300)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_configuration(tmp_path, monkeypatch):
    """No test reads or writes the user's own tokens, or leaves a database in the checkout."""
    monkeypatch.setenv("PLYHALL_CONFIG", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
