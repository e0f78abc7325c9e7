from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Makes files from a table of names and texts, in an empty folder that becomes the current one."""
    monkeypatch.chdir(tmp_path)

    def make(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return make
