"""The manual's examples run, and its links lead somewhere."""

import re
from inspect import ismodule
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import slepwidget as sw

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    """Each Python block, padded so that a traceback gives its line in the page."""
    return [
        "\n" * (token.map[0] + 1) + token.content
        for token in tokens(page)
        if token.type == "fence" and token.info.strip() == "python"
    ]


def links(page):
    for block in tokens(page):
        for token in [block, *(block.children or [])]:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href") or token.attrs["src"]
            elif token.type in ("html_block", "html_inline"):
                yield from re.findall(r'\b(?:href|src|srcset)="([^"]+)"', token.content)


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    found = []
    parsed = tokens(page)
    for index, token in enumerate(parsed):
        if token.type == "heading_open":
            title = "".join(child.content for child in parsed[index + 1].children)
            name = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            repeats = found.count(name)
            found.append(name)
            yield f"{name}-{repeats}" if repeats else name


def broken_links(page):
    for link in links(page):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        names_heading = url.fragment and target.suffix == ".md"
        if not target.exists() or (names_heading and unquote(url.fragment) not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, request, sandbox):
    blocks = examples(page)
    if any("airports(" in block or "workplace(" in block for block in blocks):
        request.getfixturevalue("data_dir")
    namespace = {"__name__": "__main__"}
    for block in blocks:
        exec(compile(block, str(page), "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `lens`, again\n\n[a](#the-lens-again) [b](page.md#gone) ![c](gone.png)\n"
        '<img src="lost.gif"> [d](https://example.org) `[e](code.md)`\n',
        encoding="utf-8",
    )
    assert list(broken_links(page)) == ["page.md#gone", "gone.png", "lost.gif"]


def test_the_interface_page_lists_every_public_name():
    listed = set(re.findall(r"`([\w.]+)", (ROOT / "docs/interface.md").read_text(encoding="utf-8")))
    names = set()
    for name in sw.__all__:
        member = getattr(sw, name)
        inside = getattr(member, "__all__", ()) if ismodule(member) else None
        names |= {name} if inside is None else {f"{name}.{inner}" for inner in inside}
    assert names - listed == set()
