"""The size of llama.cpp's prompt cache."""

import pytest

from moot_runtime.local import memory

GIB = 2**30


@pytest.mark.parametrize(
    ("machine", "limit", "mib"),
    [(4, None, 1024), (12, None, 2048), (64, "max", 4096), (64, 6 * GIB, 1024), (12, 64 * GIB, 2048)],
)
def test_it_is_a_sixth_of_what_the_machine_or_the_container_has(monkeypatch, tmp_path, machine, limit, mib):
    if limit:
        (tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(memory, "_CONTAINERS_LIMITS", [tmp_path / "memory.max"])
    monkeypatch.setattr(memory.os, "sysconf", {"SC_PHYS_PAGES": machine, "SC_PAGE_SIZE": GIB}.get)
    assert memory.prompt_cache_mib() == mib
