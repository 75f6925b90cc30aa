"""The figure of notebook 31."""

import pandas as pd
from matplotlib.figure import Figure

from sectionwise.report.palette import COLOURS
from sectionwise.report.plots import panels


def plot_scaling(table: pd.DataFrame) -> Figure | None:
    """Time and memory of whole commands, at the usual input and at ten times as much."""
    if table.empty:
        return None
    figure, each = panels(2, 4.6, 3.2)
    for axes, (column, label) in zip(each, {"seconds": "Seconds", "peak_mb": "Peak memory (MB)"}.items(), strict=True):
        for colour, (name, rows) in zip(COLOURS.values(), table.groupby("command", sort=False), strict=False):
            sizes = " and ".join(map(str, rows["records"]))
            axes.plot(["Usual input", "Ten times"], rows[column], "o-", color=colour, label=f"{name}, {sizes} records")
        axes.set(ylabel=label, xlim=(-0.2, 1.2), ylim=(0, None))
    each[0].legend(frameon=False)
    return figure
