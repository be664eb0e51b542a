import contextlib
import io
import sys
import zipfile

import pytest

from moot_runtime.reading import word as word_module
from moot_runtime.reading.formats import UnreadableFile
from moot_runtime.reading.reader import Reader
from tests.support.files import pdf, word

OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(99)
LOCK = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
NOTE = word(lambda file: file.add_paragraph("Hello"))
CASES = {
    "no bytes": ("text", b"", "empty"),
    "blank": ("markdown", b" \r\n", "empty"),
    "image": ("text", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    "only a script": ("html", b"<script>go()</script>", "empty"),
    "not a PDF": ("pdf", b"<html>Sign in</html>", "not a PDF"),
    "cut PDF": ("pdf", pdf("Hello")[:200], "corrupt"),
    "scan": ("pdf", pdf("", ""), "OCR"),
    "locked PDF": ("pdf", pdf("Hello", trailer=LOCK), "password"),
    "cut Word": ("word", NOTE[:-500], "corrupt"),
    "old Word": ("word", OLD_OFFICE, r"save it as \.docx"),
    "locked Word": ("word", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "other kind": ("slides", b"x", "slides"),
}


def padded(megabytes):
    """A small Word file whose text unpacks to that size."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(NOTE)) as old, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            filling = b"<w:p/>" * (megabytes * 2**20 // 6) if name == "word/document.xml" else b""
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + filling))
    return saved.getvalue()


@pytest.mark.parametrize(("kind", "data", "reason"), CASES.values(), ids=CASES)
async def test_the_reason_is_given_and_the_next_file_is_read(reader, kind, data, reason):
    with pytest.raises(UnreadableFile, match=reason):
        await reader.read(data, kind)
    assert (await reader.read(pdf("Hello"), "pdf")).pages[0].text == "Hello"


def test_a_zip_bomb_is_refused_before_it_is_unpacked(monkeypatch):
    bomb = padded(3)
    monkeypatch.setattr(word_module, "UNPACKED_BYTES", 2 * 2**20)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(UnreadableFile, match=r"too large once unpacked \(over 2 MB\)"):
        word_module.read_word(bomb)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
async def test_a_file_that_needs_too_much_memory_costs_only_itself():
    async with contextlib.aclosing(Reader(memory_mb=200)) as reader:
        with pytest.raises(UnreadableFile, match="too much memory"):
            await reader.read(padded(20), "word")
        assert (await reader.read(NOTE, "word")).pages[0].text == "Hello"


async def test_a_parser_that_overruns_is_killed_and_replaced():
    async with contextlib.aclosing(Reader(web_seconds=0.01)) as reader:
        with pytest.raises(UnreadableFile, match="too long"):
            await reader.read(b"<p>Hello" * 200_000, "html", web=True)
        assert (await reader.read(b"<p>Hello", "html")).pages[0].text == "Hello"
