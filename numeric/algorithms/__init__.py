"""The notes' procedures in plain NumPy, to run beside the formulas derived for them.

A data matrix `X` has one sample in each row. A "path" has one iterate in each row, the starting point first.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
