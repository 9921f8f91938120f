"""Solving a focused basis: the part of a wide band that touches one selection.

docs/mathematics.md describes the method. From the top down:

    remainder.py      Each node's energy in the part of the band that the basis leaves out.
    solver.py         Block Lanczos from the selection, enlarged until it is accurate near a W.
    cuts.py           The check: the selection's true energies at each W, against the Ritz vectors'.
    neighbourhood.py  The regions: the nodes near the selection, which the solver works on.

A "level" is a value on the eigenvalue axis of the scaled matrix from `operator_matrix`, on which
the band is always at the low end. A "direction" is a unit vector x on the selected nodes. Its
"energy" in a band with the projector P is xᵀS^½ P S^½ x, whose stationary values are the μ.
"""
