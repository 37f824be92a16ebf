"""The verbs that Python users try first as methods."""

from slr.fits.fit import Fit
from slr.verbs.accessors import confint
from slr.verbs.predict import predict


class FitWithVerbs[OwnSummary](Fit[OwnSummary]):
    """What the fit of each kind derives from."""

    predict = predict
    confint = confint
