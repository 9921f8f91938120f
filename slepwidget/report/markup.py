"""The pieces of HTML that pages, reports and embedded explorers share.

js/src/page.ts reads them: an explorer's element names its parts, and each part stands once in the
document under the hash of its text.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from slepwidget.errors import InputError
from slepwidget.report.page_data import PageData
from slepwidget.report.statement import contents
from slepwidget.scene.wire import pack

# The longest text that a browser can hold is 512 MiB.
_LONGEST_DATA = 500_000_000


@dataclass(frozen=True)
class PackedExplorer:
    """An explorer as JSON texts: its settings, its parts by hash, and what it says it carries."""

    settings: str
    parts: dict[str, str]
    contents: dict[str, str]

    @classmethod
    def of(cls, data: PageData) -> "PackedExplorer":
        parts = {_hash(text): text for text in map(_json, data.parts())}
        if (length := sum(map(len, parts.values()))) > _LONGEST_DATA:
            raise InputError(
                f"The page would hold {length / 1e6:,.0f} MB, and a browser opens at most "
                f"{_LONGEST_DATA / 1e6:,.0f}. Lower the bandwidth, carry fewer columns, or share "
                "a figure or the saved work instead."
            )
        return cls(_json(data.settings()), parts, contents(data))

    def element(self, number: int | None = None, fallback: str = "") -> str:
        """With a `number`, the address holds its view. `fallback` shows until the script runs."""
        keys = " ".join(self.parts)
        # An address fits only the explorer that it was made from.
        address = f' data-address="view{number}-{_hash(keys + self.settings)[:6]}"' * bool(number)
        return (
            f'<div class="mathjax_ignore tex2jax_ignore" data-slepwidget="{keys}"{address}>'
            f'<script type="application/json">{self.settings}</script>{fallback}</div>'
        )


def part_elements(parts: Mapping[str, str]) -> str:
    return "\n".join(
        f'<script type="application/json" data-slepwidget-part="{key}">{text}</script>'
        for key, text in parts.items()
    )


def view_script() -> str:
    """The view's code, which starts every explorer that stands before it in the document."""
    return (files("slepwidget") / "static" / "page.js").read_text(encoding="utf-8")


def assets(*names: str) -> str:
    folder = files("slepwidget.report")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def document(title: str, body: str, *, style: str, scripts: str) -> str:
    """A whole page that can request nothing. `scripts` is the policy for those inside it."""
    policy = (
        f"default-src 'none'; script-src {scripts}; worker-src blob:; style-src 'unsafe-inline'; "
        "img-src blob: data:; media-src data:; font-src data:; base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""


def facts_section(heading: str, facts: Mapping[str, str]) -> str:
    rows = "".join(f"<dt>{name}</dt><dd>{escape(fact)}</dd>\n" for name, fact in facts.items())
    return f"<section>\n<h2>{heading}</h2>\n<dl>\n{rows}</dl>\n</section>"


def _json(value: object) -> str:
    # With no "<" in the data, no label can end the script or open a comment.
    return json.dumps(pack(value), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
