"""Going through a long text in blocks, so that it is never copied whole.

A regular expression takes half as long to try every line as pandas takes to parse them all. NumPy
compares many characters at once, and shows how far such a search has to go.
"""

import io
from collections.abc import Callable

import numpy as np

LINE_FEED = ord("\n")
# So many characters stay in the processor's cache.
_BLOCK = 1 << 17


def search_end(text: str, test: Callable[[np.ndarray], object]) -> int:
    """The end of the line in which the last block that passes `test` ends, or 0 if none passes.

    `test` gets a byte for each character, with ? for those beyond Latin-1. Blocks overlap by two.
    """
    for start in reversed(range(0, len(text), _BLOCK)):
        end = start + _BLOCK + 2
        if test(np.frombuffer(text[start:end].encode("latin-1", "replace"), np.uint8)):
            return line_end(text, end)
    return 0


def line_end(text: str, offset: int) -> int:
    return end if (end := text.find("\n", offset)) >= 0 else len(text)


def end_of_lines_starting(text: str, characters: str) -> int:
    """The end of the first line or a later one, below which none starts with such a character."""
    wanted = characters.encode("latin-1", "replace")

    def has_such_line(block: np.ndarray) -> bool:
        starts = (block[1:] * (block[:-1] == LINE_FEED).view(np.uint8)).tobytes()
        return any(character in starts for character in wanted)

    return search_end(text, has_such_line) or line_end(text, 0)


def are_digits(block: np.ndarray) -> np.ndarray:
    return block - np.uint8(ord("0")) < 10  # smaller bytes wrap around


class TextStream(io.TextIOBase):
    """The text from `start` onwards, as a file. `io.StringIO` would copy it, at four bytes each."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._offset = text, start

    def read(self, size: int | None = -1) -> str:
        end = None if size is None or size < 0 else self._offset + size
        piece = self._text[self._offset : end]
        self._offset += len(piece)
        return piece
