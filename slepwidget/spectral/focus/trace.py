"""Trace C at every level, estimated by Lanczos quadrature from vectors on the selection."""

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.eigensolver.counting import CountingFunction
from slepwidget.eigensolver.quadrature import GaussRule, LanczosQuadrature
from slepwidget.eigensolver.workers import Workers
from slepwidget.spectral.focus.space import Region

# The most multiplications for the leading start vectors ("probes"), and again for the random ones.
_AFFORDABLE_WORK = 50_000_000
_MOST_RANDOM_PROBES = 4


def trace_function(
    region: Region, leading: Floats, steps: int, workers: Workers
) -> CountingFunction:
    """The trace of S^½ P S^½, which is trace C, where P projects on the band up to a level.

    This is Hutchinson's estimator with deflation. The orthonormal columns of `leading` are near the
    leading eigenvectors of S^½ P S^½. Probing them separately removes most of the variance.
    """
    _, matrix, selected, sqrt_weights = region
    n_selected, known = leading.shape
    affordable = max(_AFFORDABLE_WORK // (steps * max(matrix.entries.nnz, 1)), 1)
    # Eigenvectors have no cross terms, so one probe can be the sum of several.
    groups = min(known, affordable)
    probes = [leading[:, first::groups].sum(axis=1) for first in range(groups)]
    if randoms := min(n_selected - known, affordable, _MOST_RANDOM_PROBES):
        random = np.random.default_rng(0).standard_normal((n_selected, randoms))
        rest = np.linalg.qr(np.hstack([leading, random]))[0][:, known:]
        probes.extend(rest.T * np.sqrt((n_selected - known) / randoms))
    probes = [sqrt_weights * probe for probe in probes]

    def gauss_rule(probe: Floats) -> GaussRule:
        start = np.zeros(len(matrix))
        start[selected] = probe / np.linalg.norm(probe)
        return LanczosQuadrature(matrix.__matmul__, start).gauss_rule(steps)

    rules = workers.map(gauss_rule, probes)
    return CountingFunction.summing(rules, [float(probe @ probe) for probe in probes])
