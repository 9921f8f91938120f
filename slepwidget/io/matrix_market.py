"""Matrix Market, read by scipy after its banner (first line) is corrected to fit the data."""

import io
import re

import pandas as pd
from scipy import sparse

from slepwidget.io.files import InputFile
from slepwidget.tables.edges import Edges, matrix_edges
from slepwidget.tables.options import Options

# The banner's words, any comments, the line of sizes, and (not consumed) the first entry.
_HEAD = re.compile(
    r"\s*%*[ \t]*MatrixMarket(?P<words>.*)(?:\s*%.*)*\s*(?P<sizes>.*)\s*(?=(?P<entry>.*))",
    re.IGNORECASE,
)
_SIZES = re.compile(r"\d{1,30}(\s+\d{1,30}){1,2}\s*")


def read_matrix_market(file: InputFile, options: Options) -> Edges:
    from scipy.io import mmread

    text = file.text()
    head = _HEAD.match(text)
    if not (head and len(head["words"].split()) == 4 and _SIZES.fullmatch(head["sizes"])):
        raise file.error(
            "Matrix Market starts with a line such as %%MatrixMarket matrix coordinate real "
            "general, and then gives its rows, columns and entries. Add these, or name a plain "
            "edge list .txt."
        )
    kind, storage, field, symmetry = head["words"].lower().split()
    rows, columns, *entries = map(int, head["sizes"].split())
    file.check_nodes(max(rows, columns))
    is_sparse = storage == "coordinate"
    if is_sparse != bool(entries) or (rows != columns and symmetry != "general"):
        raise file.error(
            f"{head['sizes'].strip()!r} is no size line for this kind of matrix. Put the numbers "
            "of rows, columns and entries below the comments, with no % before them."
        )
    body, head_lines = text[head.end() :], text.count("\n", 0, head.end())
    if (entries[0] if is_sparse else rows * (rows - 1) // 2) > len(body):
        raise file.error("it declares more entries than it holds. Is it cut off?")
    if field == "complex":
        raise file.error("its values are complex. Save their absolute values or real parts.")
    field = "pattern" if is_sparse and len(head["entry"].split()) <= 2 else "real"
    if line := _first_faulty_line(body, field):
        cause = "it has a word, or a value too many. Correct it."
        raise file.error(cause, at=head_lines + line)
    if "+" in body:
        body = re.sub(r"\+(?<!\S\+)", "", body)  # scipy refuses +1.5
    # Empty comments keep the line numbers in scipy's errors right.
    comments = "%\n" * (head_lines - 2)
    clean = (
        f"%%MatrixMarket {kind} {storage} {field} {symmetry}\n{comments}{head['sizes']}\n{body}\n"
    )
    with file.parsing("Matrix Market"):
        matrix = sparse.coo_array(mmread(io.BytesIO(clean.encode("utf-8")), spmatrix=False))
    return matrix_edges(
        matrix, options.two_mode, pd.RangeIndex(1, rows + 1), pd.RangeIndex(1, columns + 1)
    )


def _first_faulty_line(body: str, field: str) -> int | None:
    """The first line that scipy would misread: 1,5 as 1, or a weight in a "pattern" file."""
    if "n" in body or "N" in body:
        body = re.sub(r"(?i)inf(inity)?|nan", "0", body)
    fault = re.search(r"[^-+.\deE\s]", body)
    if field == "pattern" and not fault:
        fault = re.search(r"(?m)^[ \t]*+\S++[ \t]++\S++[ \t]++\S", body)
    return body.count("\n", 0, fault.start()) + 1 if fault else None
