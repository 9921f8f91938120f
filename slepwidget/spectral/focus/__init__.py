"""Solving a focused basis: the part of a wide band that touches one selection.

docs/mathematics.md describes the method. From the top down:

    solver.py         Block Lanczos from the selection, enlarged until no vector leaks much.
    remainder.py      Each node's energy in the part of the band that the basis leaves out.
    leakage.py        The check: how much of a vector's energy lies beyond the band.
    trace.py          The automatic bandwidth, from an estimate of trace C at each level.
    space.py          One Krylov space on a region of the graph, and the Slepian vectors in it.
    cuts.py           The level where a band ends, and the bandwidth of each cut of the Ritz values.
    neighbourhood.py  The regions: the nodes near the selection, which the solver works on.

A "level" is a value on the eigenvalue axis of the scaled matrix from `operator_matrix`, on which
the band is always at the low end. A vector "leaks" the energy that it has past the band.
"""
