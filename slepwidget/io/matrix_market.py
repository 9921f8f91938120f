"""Matrix Market, read by scipy once the banner says what the file really holds."""

import io
import re

import pandas as pd
from scipy import sparse

from slepwidget.io.files import Source
from slepwidget.tables.edges import Edges, matrix_edges
from slepwidget.tables.options import Options


def read_matrix_market(source: Source, options: Options) -> Edges:
    from scipy.io import mmread

    text = source.text(options.encoding)
    top = re.match(r"\s*%*[ \t]*MatrixMarket(.*)(?:\s*%.*)*\s*(.*)\s*(?=(.*))", text, re.IGNORECASE)
    words = top[1].lower().split() if top else []
    if top is None or len(words) != 4 or not re.fullmatch(r"\d{1,30}(\s+\d{1,30}){1,2}\s*", top[2]):
        raise source.error(
            "Matrix Market starts with a line such as %%MatrixMarket matrix coordinate real "
            "general, and then gives its rows, columns and entries. Add these, or name a plain "
            "edge list .txt."
        )
    rows, columns, *entries = map(int, top[2].split())
    source.check_nodes(max(rows, columns))
    is_sparse = words[1] == "coordinate"
    if is_sparse != bool(entries) or (rows != columns and words[3] != "general"):
        raise source.error(
            f"{top[2].strip()!r} is no size line for this kind of matrix. Put the numbers of rows, "
            "columns and entries below the comments, with no % before them."
        )
    body, above = text[top.end() :], text.count("\n", 0, top.end())
    if (entries[0] if entries else rows * (rows - 1) // 2) > len(body):
        raise source.error("it declares more entries than it holds. Is it cut off?")
    if words[2] == "complex":
        raise source.error("its values are complex. Save their absolute values or real parts.")
    # scipy reads a number up to its first odd character, and no further than the banner promises.
    has_values = not entries or len(top[3].split()) > 2
    plain = re.sub(r"(?i)inf(inity)?|nan", "0", body) if "n" in body or "N" in body else body
    odd = re.search(r"[^-+.\deE\s]", plain)
    if entries and not has_values and not odd:
        odd = re.search(r"(?m)^[ \t]*+\S++[ \t]++\S++[ \t]++\S", plain)
    if odd:
        line = above + plain.count("\n", 0, odd.start()) + 1
        raise source.error("it has a word, or a value too many. Correct it.", f"line {line:,}")
    words[2] = "real" if has_values else "pattern"
    clean = (
        f"%%MatrixMarket {' '.join(words)}\n" + "%\n" * max(above - 2, 0) + f"{top[2]}\n{body}\n"
    )
    with source.parsing("Matrix Market"):
        matrix = sparse.coo_array(mmread(io.BytesIO(clean.encode("utf-8"))))
    return matrix_edges(
        matrix, options.two_mode, pd.RangeIndex(1, rows + 1), pd.RangeIndex(1, columns + 1)
    )
