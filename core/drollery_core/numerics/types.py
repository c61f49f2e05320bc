"""NumPy type aliases."""

import numpy as np
from numpy.typing import NDArray

type ImageArray = NDArray[np.uint8]
"""An upright image: (height, width, 3) in sRGB, or (height, width) in grey."""

type FloatArray = NDArray[np.floating]
type IntArray = NDArray[np.integer]
type BoolArray = NDArray[np.bool_]
