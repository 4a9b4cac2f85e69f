# SPDX-License-Identifier: MIT
"""The chart of projected throughput over that of all the ARM cores."""

from matplotlib.axes import Axes

from report.markdown import times
from report.plots import plain_ticks, svg
from report.projection import FAMILIES

from .comparison import ONE_ENGINE, contests
from .store import Store

_BAR = 0.4


def chart(store: Store) -> str:
    def draw(axes: Axes) -> None:
        for n, family in enumerate(FAMILIES):
            each = list(contests(store, family, *ONE_ENGINE))
            places = [line + (n - 0.5) * _BAR for line in range(len(each))]
            ratios = [contest.ours.saturated / contest.arm for contest in each]
            mhz = store.clock_hz("prime", family) / 1e6
            name = f"{family.name} at a projected {mhz:.0f} MHz: {family.processor}"
            # A bar starts at a tie, so that a loss points left.
            bars = axes.barh(places, [ratio - 1 for ratio in ratios], _BAR, left=1, label=name)
            labels = [times(r, contest.estimate) for r, contest in zip(ratios, each, strict=True)]
            axes.bar_label(bars, labels, padding=6, fontsize=8)
            alone = [contest.ours.one_job / contest.arm for contest in each]
            label = "One job at a time" if family is FAMILIES[-1] else None
            axes.scatter(alone, places, 20, "white", edgecolors="black", zorder=3, label=label)
        axes.set_yticks(range(len(each)), [contest.row["op"] for contest in each])
        axes.set(xscale="log", ylim=(len(each) - 0.4, -0.6))
        axes.set_title("One engine's projected throughput over OpenSSL's on all the ARM cores")
        axes.set_xlabel("~ marks an estimated baseline. Not measured on silicon.")
        axes.use_sticky_edges = False
        axes.margins(x=0.08)
        axes.axvline(1, color="black", linewidth=1)
        plain_ticks(axes.xaxis)
        axes.figure.legend(loc="outside lower center", frameon=False)

    return svg(draw, height_inches=6)
