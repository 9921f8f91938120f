"""A figure's PNG made small enough to be kept in a notebook."""

from io import BytesIO

import numpy as np
from PIL import Image


def with_palette(png: bytes) -> bytes:
    """The image in 256 colours, which takes about a third of the room."""
    image = Image.open(BytesIO(png)).convert("RGB")
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    # That method keeps rare colours but tints large areas, so each entry takes its pixels' mean.
    entries, channels = np.asarray(small).ravel(), np.asarray(image).reshape(-1, 3).T
    means = [np.bincount(entries, channel) / np.bincount(entries).clip(1) for channel in channels]
    small.putpalette(np.column_stack(means).round().astype(np.uint8).tobytes())
    file = BytesIO()
    small.save(file, "png", optimize=True)
    return file.getvalue()
