"""Satterthwaite's degrees of freedom, as Giesbrecht and Burns (1985) find them.

An estimated variance v is given the degrees of freedom of the chi-squared that varies as much:
2 / var(log v). That variance follows by the delta method from those of theta and the log of sigma.
"""

from typing import NamedTuple

import numpy as np

from slr.arrays import Array, quietly
from slr.errors import SlrError
from slr.models.gls.estimation import Dependence

_STEP = 1e-5


class Satterthwaite(NamedTuple):
    slope: Array  # in theta, of the covariance of coefficients that are uncorrelated at the fit
    covariance: Array  # of theta and the log of sigma

    @classmethod
    def of(cls, dependence: Dependence, columns: Array) -> Satterthwaite:
        """`columns` are transposed, and combined so that they are orthonormal once whitened."""
        _, pattern, optimum = dependence
        if optimum.covariance is None:
            raise SlrError(
                "The likelihood has no peak inside the range of the correlation, so the degrees of"
                " freedom cannot be estimated. Give them with df=."
            )
        below, above = pattern.multipliers(optimum.theta + np.array([-_STEP, _STEP]))[0]
        parts = zip((below - above) / (2 * _STEP), pattern.parts(pattern.sorted(columns)))
        slope = sum(change * (part @ part.T) for change, part in parts)
        return cls(np.asarray(slope), optimum.covariance)

    @quietly
    def __call__(self, root: Array) -> Array:
        """For each row of `root`: a linear function times the model's `covariance_root`."""
        in_theta = np.sum(root @ self.slope * root, axis=1) / np.sum(root * root, axis=1)
        gradients = np.column_stack([np.nan_to_num(in_theta), np.full(len(root), 2)])
        return np.asarray(2 / np.sum(gradients @ self.covariance * gradients, axis=1))
