"""The interpolation formulas of Cleveland and Grosse (1991) for the statistics of loess.

The constants were recovered by least squares from the `trace.hat`, `one.delta` and `two.delta` that
R reports over a grid of spans. They reproduce those to about nine digits.
"""

import math

import numpy as np

from slr.stats.kd_tree import compute_hermite_basis
from slr.stats.local_fit import LoessOptions, count_local_parameters

# By predictor count: below this span, the trace is inversely proportional to the span. The last
# bit of the first decides how the trace for the default span, 4.395, is rounded.
_SPAN_THRESHOLDS = {1: 1.0987500000000001, 2: 0.985, 3: 0.70875, 4: 0.27}
# By predictor count and degree: (a, b, c) for each of the two deltas.
_DELTA_CONSTANTS = {
    (1, 1): ((0.277381289, 0.380266, 0.5886043), (0.265870920, 0.2254512, 0.2914126)),
    (1, 2): ((0.150447346, 0.3091323, 0.4401023), (0.193750217, 0.2822574, 0.2369957)),
    (2, 1): ((0.397994666, 0.3346498, 0.6271053), (0.503459520, 0.251723, 0.389897)),
    (2, 2): ((0.274393272, 0.3580278, 0.5555741), (0.365119100, 0.2981154, 0.3623232)),
    (3, 1): ((0.489231550, 0.3484836, 0.6687687), (0.709711880, 0.2969113, 0.474013)),
    (3, 2): ((0.370796622, 0.4171278, 0.6293196), (0.514216887, 0.3501989, 0.4371032)),
    (4, 1): ((0.591685050, 0.4076457, 0.7207693), (0.902160422, 0.3629838, 0.5348889)),
    (4, 2): ((0.436396818, 0.469907, 0.6674802), (0.653653159, 0.4291632, 0.493037)),
}
# The knots, values and slopes of g(z), a cubic Hermite spline that all the deltas share.
_CORRECTION_SPLINE = (
    (0.0, 0.0, 4.19177911),
    (0.1204, 0.16469139, -0.7978),
    (0.2017, 0.09503639, -0.7286),
    (0.2815, 0.03695839, -0.4457),
    (0.3705, 0.01516639, -0.3495),
    (0.4536, 0.00471439, 0.032813),
    (0.5591, 0.01049739, 0.1611),
    (0.7132, 0.04824839, 0.335),
    (0.8751, 0.10905639, -0.041032),
    (1.0, 0.061817745, -0.74218484),
)


def approximate_trace(predictor_count: int, options: LoessOptions) -> float:
    parameter_count = count_local_parameters(predictor_count, max(options.degree, 1))
    return parameter_count * max(1, _SPAN_THRESHOLDS[predictor_count] / options.span)


def approximate_deltas(
    trace: float, row_count: int, predictor_count: int, degree: int
) -> list[float]:
    """Each is n - trace exp(a z^b (1 - z)^c exp(g(z))).

    z runs from 0 for a smoother that interpolates the n rows to 1 for a global polynomial.
    """
    degree = max(degree, 1)
    parameter_count = count_local_parameters(predictor_count, degree)
    minimum = math.sqrt(parameter_count / row_count)
    z = float(np.clip((np.sqrt(parameter_count / trace) - minimum) / (1 - minimum), 0, 1))
    spline = np.array(_CORRECTION_SPLINE)
    basis = compute_hermite_basis([spline[:, 0]], np.array([[z]]))
    correction = math.exp(np.vdot(basis, spline[:, 1:]))
    return [
        row_count - trace * math.exp(a * z**b * (1 - z) ** c * correction)
        for a, b, c in _DELTA_CONSTANTS[predictor_count, degree]
    ]
