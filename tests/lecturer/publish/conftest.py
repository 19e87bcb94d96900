import json

import pytest

from bayesviz.cli import main


class Folder:
    """A lessons folder, and the commands on it."""

    def __init__(self, path, capsys):
        self.path, self._capsys = path, capsys

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def lists(self, *lessons, more=""):
        self.write("contents.toml", f'title = "T"\nlessons = {json.dumps(lessons)}\n{more}')

    def run(self, command, *words, status=0):
        assert main([command, str(self.path), *map(str, words)]) == status, (
            self._capsys.readouterr()
        )
        return "".join(self._capsys.readouterr())

    def cells(self, name):
        cells = json.loads((self.path / f"{name}.ipynb").read_bytes())["cells"]
        return [cell | {"source": "".join(cell["source"])} for cell in cells]


@pytest.fixture
def folder(tmp_path, capsys):
    return Folder(tmp_path / "my 课程", capsys)
