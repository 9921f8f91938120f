"""Labels that tell nodes apart but mean nothing to a reader, such as cell barcodes."""

import re

import pandas as pd

# A run of DNA letters, of six or more digits, or of hexadecimal digits as in a hash or a UUID.
_CODE = re.compile(r"[ACGT]{8}|(?<![.\d])\d{6}|(?=[a-fA-F-]*\d)(?=[\d-]*[a-fA-F])[\da-fA-F-]{16}")
_SAMPLE = 200
_LEAST_SHARE = 0.9


def are_opaque_codes(labels: pd.Index) -> bool:
    """Whether nearly all the labels are codes. Those are not drawn as names unless asked for.

    >>> [are_opaque_codes(pd.Index([label])) for label in ("AAACATACAACCAC-1", "LH_Vis_1", 12)]
    [True, False, False]
    """
    sample = labels[:: len(labels) // _SAMPLE + 1].tolist()
    return sum(bool(_CODE.search(str(label))) for label in sample) >= _LEAST_SHARE * len(sample)
