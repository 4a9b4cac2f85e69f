# SPDX-License-Identifier: MIT
"""Labelled points joined by lines, on logarithmic axes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from report.plots import plain_ticks, svg

_LABEL: dict[str, Any] = {"ha": "center", "fontsize": 8}


class Mark(NamedTuple):
    x: float
    y: float
    label: str = ""


def plot(
    title: str,
    x_title: str,
    y_title: str,
    series: Mapping[str, Sequence[Mark]],
    x_ticks: Sequence[int] = (),
) -> str:
    def draw(axes: Axes) -> None:
        for name, marks in series.items():
            xs, ys, _ = zip(*marks, strict=True)
            axes.loglog(xs, ys, "o-", label=name, markersize=5)
            for x, y, label in marks:
                axes.annotate(label, (x, y), (0, -13), textcoords="offset points", **_LABEL)
        axes.set(title=title, xlabel=x_title, ylabel=y_title)
        axes.margins(0.15)
        plain_ticks(axes.xaxis, x_ticks)
        plain_ticks(axes.yaxis)
        axes.figure.legend(loc="outside right upper", frameon=False)

    return svg(draw)
