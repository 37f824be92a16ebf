"""The figure that slr draws on. Importing this module imports matplotlib."""

import matplotlib.pyplot as plt
from matplotlib.figure import Figure


class ShownOnce(Figure):
    """A notebook shows a cell's result, and then every open figure. This one closes in between."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if "inline" in plt.get_backend():
            plt.close(self)
        return {}
