"""A scene as a figure for print."""

from slepwidget.errors import InputError
from slepwidget.report.writing import PathLike, as_path, replacing
from slepwidget.scene import Scene

# With no date in it, the same scene gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
# PDF's numbers for two ways to embed a font. Only TrueType text can be edited.
_TRUETYPE, _OUTLINES = 42, 3
# Text stays text, and the ids in an SVG are the same each time.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "slepwidget", "pdf.fonttype": _TRUETYPE}


def write_figure(scene: Scene, path: PathLike) -> None:
    """Write the whole explorer as PNG at 300 dpi, or as SVG or PDF with its text as text."""
    suffix = as_path(path).suffix.lower()
    if suffix not in _METADATA:
        raise InputError(
            f"A figure's name ends in .png, .svg or .pdf, and {as_path(path).name!r} does not."
        )
    from matplotlib import rcParams, style

    from slepwidget.plot.overview_figure import draw_overview

    with style.context(["default", _STYLE]):
        figure = draw_overview(scene)
        if suffix == ".pdf" and figure.needs_other_fonts():
            # Most CJK fonts are not TrueType, and embedding one as TrueType corrupts the PDF.
            rcParams["pdf.fonttype"] = _OUTLINES
        with replacing(path) as file:
            figure.savefig(file, format=suffix[1:], dpi=300, metadata=_METADATA[suffix])
