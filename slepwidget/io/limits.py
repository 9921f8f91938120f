"""Size limits, which stop a small file from asking for a great deal of memory."""

MAX_NODES = 20_000_000
MAX_BYTES = 8_000_000_000
MAX_SHEET_CELLS = 50_000_000

# An archive may always unpack to this much, and beyond it to a multiple of its own size.
UNPACKED_ALLOWANCE = 500_000_000
UNPACKED_RATIO = 50


def unpacked_limit(packed: int) -> int:
    """The most bytes that an archive of `packed` bytes may unpack to."""
    return min(MAX_BYTES, max(UNPACKED_ALLOWANCE, UNPACKED_RATIO * packed))
