"""A real searx, SearXNG's parent, whose only engine searches the rows that a test gives it."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

_PROGRAM = Path(sys.prefix) / "searx/run"
_SHARE = _PROGRAM.parent / "usr/share/python3-searx"

# Any of the query's words may match, as on the web. Quoting them keeps FTS5's own syntax out.
_QUERY = """SELECT title, url, substr(content, 1, 200) AS content FROM pages
WHERE pages MATCH '"' || replace(replace(:query, '"', ''), ' ', '" OR "') || '"' ORDER BY rank"""

# It picks its own port, and ends when its input closes, so that it cannot outlive the tests.
_SERVE = """
import os, sys, threading
from werkzeug.serving import make_server
from searx.webapp import app
server = make_server("127.0.0.1", 0, app, threaded=True)
threading.Thread(target=server.serve_forever).start()
print(server.server_port, flush=True)
sys.stdin.read()
os._exit(0)
"""


def _settings(database):
    engine = {"name": "pages", "engine": "sqlite", "shortcut": "pg", "categories": "general", "timeout": 30}
    return {
        "general": {"debug": False, "instance_name": "test"},
        "search": {"default_lang": "", "ban_time_on_fail": 0, "max_ban_time_on_fail": 0},
        "server": {"secret_key": "test", "base_url": False, "http_protocol_version": "1.0"},
        "ui": {
            "static_path": f"{_SHARE}/static",
            "templates_path": f"{_SHARE}/templates",
            "default_theme": "oscar",
        },
        "outgoing": {"request_timeout": 30},
        "enabled_plugins": [],  # One of them would rewrite http:// results to https://.
        "engines": [{**engine, "database": str(database), "query_str": _QUERY}],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://127.0.0.1/"},
        "default_doi_resolver": "none",
    }


@contextmanager
def searx(rows):
    """Yields the server's URL. Each row is (title, url, content)."""
    if not _PROGRAM.exists():
        pytest.skip("searx is not there; `make test` fetches it where apt has it")
    with tempfile.TemporaryDirectory() as name:
        database, settings, log = (Path(name, file) for file in ("pages.db", "settings.yml", "log"))
        with closing(sqlite3.connect(database)) as store, store:
            store.execute(
                "CREATE VIRTUAL TABLE pages USING fts5(title, url UNINDEXED, content, tokenize=porter)"
            )
            store.executemany("INSERT INTO pages VALUES (?, ?, ?)", rows)
        settings.write_text(json.dumps(_settings(database)))
        environ = {"PATH": os.environ["PATH"], "SEARX_SETTINGS_PATH": str(settings), "TMPDIR": name}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [_PROGRAM, "-c", _SERVE], env=environ, cwd=name, stderr=errors, **pipes
            ) as server,
        ):
            port = server.stdout.readline().strip()
            assert port.isdigit(), f"searx did not start:\n{log.read_text()}"
            yield f"http://127.0.0.1:{port}"
