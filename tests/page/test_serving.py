"""What the gateway does for the page, with no browser."""

import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moot_gateway.page import rendering
from moot_gateway.page.markdown import render
from moot_gateway.recent import RecentChunks

ROOT = Path(__file__).parents[2]
PIECES = [
    *("\n", "\n\n", " ", "word", "# ", "- ", "1. ", "2", "> ", "```", "    ", "|a|", "|-|", "---", "*", "**"),
    *("$", "$$", "\\(", "\\)", "\\[", "\\]", "x^2", "\\text{", "\\href{javascript:a}{b}", "}", "[1]", "`"),
    *(
        "[",
        "![",
        "](",
        ")",
        "javascript:a",
        "https://example.com/",
        '"',
        "<img src=a onerror=b>",
        "<",
        "&lt;",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def tree(text, sources=0):
    return lxml.html.fragment_fromstring(render(text, sources).rest, create_parent="div")


@pytest.mark.parametrize("text", ["$x^2$", "$$x^2$$", "so\n$$\nx^2\n$$", r"\(x^2\)", "so\n\\[\nx^2\n\\]"])
def test_formulas_are_read_in_each_notation(text):
    assert tree(text).find(".//math//msup").text_content() == "x2"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("from $5 to $10, or $5-$10", None),
        ("2*x*y + x**2 + y**2", None),
        (r"\[citation needed\]", "[citation needed]"),
        (r"$a < b \text{<b>&</b>}$", "a<b<b>&</b>"),
        (r"$\left($", r"\left("),
        ("[here](/v1/runs) [there](//example.com) [it](data:text/html,a)", None),
        ("[1, 2, 3]", None),
    ],
)
def test_text_that_only_looks_like_markup_is_kept(text, shown):
    assert tree(text).text_content().strip() == (shown or text)


def test_only_numbers_that_have_a_source_are_citations():
    found = tree("Yes [2][1], not [3], `a[1]` or [a [1]](https://example.com).", sources=2)
    assert found.xpath("//button/@data-source") == ["2", "1"]
    assert found.xpath("//a/text()") == ["a [1]"]


@given(texts)
@settings(max_examples=200)
def test_no_text_becomes_active(text):
    found = tree(text, sources=1)
    assert not found.xpath("//img | //script | //@src | //@style | //@onerror | //math//@href")
    assert all(address.startswith("https:") for address in found.xpath("//@href"))


@given(texts, texts)
@settings(max_examples=200)
def test_settled_blocks_are_those_of_the_whole_text(start, more):
    first = render(start, growing=True)
    rest = render("\n".join((start + more).split("\n")[first.lines :])).rest
    assert first.settled + rest == render(start + more).rest


async def test_text_that_would_never_finish_rendering_is_refused(moot, monkeypatch):
    async def rendered(text):
        return await moot.http.post("/v1/page/render", json={"text": text})

    with monkeypatch.context() as patch:
        patch.setattr(rendering, "_SECONDS", 0.2)
        slow = await rendered("```c\n" + "a(){b;}" * 25_000)
    assert slow.json()["error"]["code"] == "unrenderable"
    assert (await rendered("a" * (rendering.LONGEST_TEXT + 1))).status_code == 400
    assert (await rendered("*next*")).json()["rest"] == "<p><em>next</em></p>\n"


@pytest.mark.parametrize("path", ["/", "/static/js/main.js"])
async def test_files_carry_the_policy(moot, path):
    policy = (await moot.http.get(path)).raise_for_status().headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'" in policy
    assert "unsafe" not in policy


def test_chunks_are_kept_while_a_run_is_open_and_there_is_room():
    recent, chunk = RecentChunks(room=30_000), SimpleNamespace(data=b"x" * 10_000)
    for run_id in ("old", "ended", "new", "newest"):
        recent.hear(run_id, "asked", None)
        if run_id == "ended":
            recent.hear(run_id, "ended", None)
        recent.hear(run_id, "chunk", chunk)
    assert [len(recent.of(run_id)) for run_id in ("old", "ended", "new", "newest")] == [0, 0, 1, 1]


def test_the_wheel_holds_every_file_of_the_page(tmp_path):
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "build", "-q", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    files = [path for path in (ROOT / "gateway/moot_gateway/page").rglob("*.*") if path.suffix != ".pyc"]
    wanted = {str(path.relative_to(ROOT / "gateway")) for path in files}
    assert "moot_gateway/page/index.html" in wanted
    assert wanted <= set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
