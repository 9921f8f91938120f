"""Checking that vectors are band-limited, by Lanczos quadrature from each of them."""

from slepwidget.arrays import Floats
from slepwidget.eigensolver.quadrature import LanczosQuadrature
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers

# If a leak's upper bound is above `allowed`, its estimate must be below this share of `allowed`.
_MARGIN = 0.75
_FIRST_STEPS = 4


def any_leaks(
    matrix: SymmetricMatrix,
    rows: Floats,
    level: float,
    allowed: float,
    most_steps: int,
    workers: Workers,
) -> bool:
    """Whether any of the unit `rows` has more than `allowed` of its energy above `level`."""
    # The checks run in parallel, and the first leak that is found ends them all.
    found = False

    def check(vector: Floats) -> None:
        nonlocal found
        quadrature, steps = LanczosQuadrature(matrix.__matmul__, vector), _FIRST_STEPS
        while not found:
            workers.raise_if_cancelled()
            least, most = quadrature.energy_above(level, steps)
            is_last = steps >= most_steps
            if most <= allowed or (is_last and (least + most) / 2 <= _MARGIN * allowed):
                return
            if is_last or least > _MARGIN * allowed:
                found = True
            steps += steps // 4

    workers.map(check, rows)
    return found
