"""The drawing rules, with no plotting library: what is drawn where, in which colour and size.

Each file but groups.py mirrors the one of its name in js/src/render, and tests/parity compares
the two. Lengths are in the explorer's CSS pixels.
"""
