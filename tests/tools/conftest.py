import sys
from pathlib import Path

import pytest


class Shop:
    """The settings and the records of `outside_server.py`."""

    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, str(Path(__file__).with_name("outside_server.py")), str(folder)]
        self.settings = {
            "command": self.command,
            "allow": ["stock_level", "place_order", "environment"],
            "read_only": ["stock_level"],
            "examples": ["Look up the warehouse stock level of bolts", "Place an order for 5 of a product"],
        }

    @property
    def calls(self):
        return self._lines("calls")

    @property
    def pids(self):
        return [int(line) for line in self._lines("pids")]

    def _lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
