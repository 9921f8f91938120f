"""Places on the explorer's map, for a mouse to go to."""

import numpy as np

# Longitude and latitude, round the continent, and inside the Canaries, which count as Europe.
AFRICA = [
    *[(-28, 13), (-26, 19), (-12.5, 26.5), (-10.5, 33), (-5, 35.9), (3, 37.6), (11.4, 37.6)],
    *[(13, 34), (32.5, 32.4), (35, 27), (43.6, 12), (52, 12), (65, -21), (27, -38), (13, -38)],
]


def miller(degrees):
    longitude, latitude = np.radians(np.array(degrees, dtype=float)).T
    return np.column_stack([longitude, 1.25 * np.log(np.tan(np.pi / 4 + 0.4 * latitude))])
