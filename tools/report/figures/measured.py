# SPDX-License-Identifier: MIT
"""The tables of what was measured on the device itself."""

import configs
from report import references
from report.markdown import against, bold, code, number, percent, table, times
from report.projection import Row

from . import plan
from .plan import Run
from .store import Store

ACTIVITIES = ("multiplier", "adder", "inverter", "transfer", "waiting")
_AREA = {"lut": "LUTs", "ff": "Flip-flops", "dsp": "DSP48", "bram36": "BRAM36"}
_LATENCY, _SATURATED = "Latency (cycles)", "Saturated (cycles/job)"


def cycles(store: Store) -> str:
    rows = [
        [
            code(row["op"]),
            *against(row["latency_cycles"], references.LATENCY_TARGETS.get(row["op"])),
            *against(row["saturated_cycles"], references.SATURATED_TARGETS.get(row["op"])),
            str(run.jobs),
        ]
        for run, row in store.rows(plan.PRIME, plan.PRIME_LONG)
    ]
    return table(["Operation", _LATENCY, "Target", _SATURATED, "Target", "Jobs"], rows)


def profile(store: Store) -> str:
    rows = [
        [
            code(row["op"]),
            *(
                " / ".join(percent(row[run][activity]) for run in ("alone", "saturated"))
                for activity in ACTIVITIES
            ),
        ]
        for _, row in store.rows(plan.PRIME, plan.PRIME_LONG)
    ]
    return table(["Operation", *map(str.capitalize, ACTIVITIES)], rows)


def speed_up(one: Row, four: Row) -> float:
    return float(one["saturated_cycles"] / four["saturated_cycles"])


def scaling(store: Store) -> str:
    rows = []
    for run, four in store.rows(plan.QUAD):
        if one := store.row(plan.PRIME, four["op"]):
            ratio = speed_up(one, four)
            shown = bold(f"{ratio:.2f}", ratio < references.SCALING_TARGET)
            rows.append([*_job(run, four), shown, str(references.SCALING_TARGET)])
    return table([*_JOB_HEADINGS, "Speed-up", "Target"], rows) + _missing(store, plan.QUAD)


def configurations(store: Store) -> str:
    runs = (plan.PYNQ_Z2, *plan.ULTRASCALE_BOARDS, *plan.OTHERS)
    rows = [[code(run.config), *_job(run, row)] for run, row in store.rows(*runs)]
    return table(["Configuration", *_JOB_HEADINGS], rows, labels=2) + _missing(store, *runs)


_JOB_HEADINGS = ("Operation", _LATENCY, _SATURATED, "Jobs", "Multiplier utilisation")


def _job(run: Run, row: Row) -> list[str]:
    counts = map(number, (row["latency_cycles"], row["saturated_cycles"], run.jobs))
    return [code(row["op"]), *counts, percent(row["saturated"].get("multiplier"))]


def _missing(store: Store, *runs: Run) -> str:
    names = [code(run.config) for run in runs if run.name not in store.runs]
    return f"\n\nNot measured: {', '.join(names)}." if names else ""


def masking(store: Store) -> str:
    rows = []
    for run, row in store.rows(*plan.MASKED):
        plain = store.row(plan.PRIME if run.config == "prime" else plan.PYNQ_Z2, row["op"])
        if plain:
            cells = [code(run.config), code(row["op"])]
            for key in ("latency_cycles", "saturated_cycles"):
                cells += [number(row[key]), times(row[key] / plain[key])]
            rows.append([*cells, number(row["alone"]["accesses"])])
    headings = [_LATENCY, "Slowdown", _SATURATED, "Slowdown", "Bus accesses"]
    return table(["Configuration", "Operation", *headings], rows, labels=2)


def area(store: Store) -> str:
    def cells(figures: Row, budget: Row) -> list[str]:
        counts = [against(figures[k], budget.get(k))[0] if k in figures else "" for k in _AREA]
        period = figures["period_ns"]
        return [*counts, bold(f"{period:.2f} ns", period > budget.get("period_ns", period))]

    rows = []
    for name in sorted(store.area, key=lambda name: (name not in references.AREA_BUDGETS, name)):
        figures, budget = store.area[name], references.AREA_BUDGETS.get(name, {})
        rows.append([_marked(name, figures), *cells(figures, budget), figures["yosys"].split()[1]])
        if budget:
            rows.append(["its budget", *cells(budget, {}), ""])
    return _with_note(table(["Configuration", *_AREA.values(), "Estimated period", "Yosys"], rows))


def _marked(name: str, figures: Row) -> str:
    return code(name) + ("" if figures["current"] else " \N{DAGGER}")


def _with_note(text: str) -> str:
    note = "\n\n\N{DAGGER} The RTL has changed since this was synthesised."
    return text + note * ("\N{DAGGER}" in text)


def boards(store: Store) -> str:
    def share(used: float, total: int) -> str:
        text = f"{number(used)} of {number(total)}"
        return bold(text, used > references.BOARD_BUDGET * total) if total else ""

    rows = []
    for name, part in references.PARTS.items():
        if figures := store.board_area(name):
            config = configs.load(name)
            shares = (share(figures.get(key, 0), total) for key, total in part.items())
            rows.append(
                [_marked(name, figures), f"{config.prime_engines}", f"{config.slots}", *shares]
            )
    headings = ["Configuration", "Prime engines", "Slots", "LUTs", "DSP48", "BRAM36", "UltraRAM"]
    missing = ", ".join(code(name) for name in references.PARTS if not store.board_area(name))
    return _with_note(table(headings, rows)) + f"\n\nNot synthesised: {missing}." * bool(missing)


def clocks(store: Store) -> str:
    rows = []
    for config, family in plan.BOARDS.items():
        period, mhz = store.period_ns(config, family), store.clock_hz(config, family) / 1e6
        rows.append([code(config), family.board_of(config).grade, f"{period:.2f} ns", f"{mhz:.0f}"])
    return table(
        ["Configuration", "Speed grade", "Estimated period", "Projected MHz"], rows, labels=2
    )
