"""The smallest eigenpairs of a large sparse symmetric matrix, with none missed.

A matrix goes in, scaled to a norm of about 1, and eigenpairs come out. Nothing here knows a graph.

The method is block Lanczos with full reorthogonalisation and thick restarts. It runs on a spectral
transformation of the matrix, a "filter", which makes the smallest eigenvalues the largest and
spreads them apart. Converged eigenvectors are locked and deflated, and Lanczos runs again until a
randomised check finds no eigenvalue missing. Unlike ARPACK, it therefore returns every copy of a
multiple eigenvalue. Equal eigenvalues are called a "tie", and a result never ends inside one.
A "level" is a point on the axis of the eigenvalues, and a matrix's "order" is its number of rows.

From the top down, each file uses only those below it:

    blocks.py            A block-diagonal matrix: solves each block, and merges the results.
    routes.py            One block: picks dense LAPACK, shift-invert or Chebyshev filtering by cost.
    deflation.py         The outer loop: run Lanczos, lock what converged, check, repeat.
    completeness.py      The check that no eigenvalue below a level is missing.
    lanczos.py           One run of thick-restart block Lanczos.
    schedule.py          Slices the spectrum, and picks a filter for each slice.
    filters.py           The Chebyshev polynomial, and shift-invert by sparse LU.
    density.py           The spectral density, from one random vector.
    quadrature.py        Lanczos from one vector, and the Gauss rule of its spectral measure.
    eigenpairs.py        The request, the result and its accuracy, and which eigenvalues are tied.
    symmetric_matrix.py  The input: a sparse matrix plus a rank-one term.
    workers.py           The threads that share the sparse products.

Two more files serve the focused basis, and compute no converged eigenpair:

    krylov.py            The Ritz pairs of a block Krylov space that starts from given vectors.
    counting.py          An estimate of the number of eigenvalues below a level.

Sets of vectors are stored as rows, so that each is contiguous. A `report` callback takes the
fraction done. Random numbers are seeded, and the result does not depend on the number of threads.
"""
