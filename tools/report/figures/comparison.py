# SPDX-License-Identifier: MIT
"""The tables that project the measurements, and set them against processors and other designs."""

from collections.abc import Iterator
from dataclasses import dataclass

from report import references
from report.markdown import against, code, lead, number, table
from report.projection import FAMILIES, ULTRASCALE, ZYNQ_7000, Family, Rates, Row
from report.references import Accelerator

from . import plan
from .plan import Run
from .store import Store

# What a PYNQ-Z2 has, whose prime engine is that of `prime`.
ONE_ENGINE = (plan.PRIME, plan.PRIME_LONG, plan.PYNQ_Z2)


@dataclass(frozen=True)
class Contest:
    """One operation of a configuration against all the ARM cores beside it."""

    config: str
    row: Row
    ours: Rates
    arm: float
    estimate: bool


def contests(store: Store, family: Family, *runs: Run) -> Iterator[Contest]:
    for run, row in store.rows(*runs):
        if baseline := family.baselines.get(row["op"]):
            ours = store.rates(run.config, family, row)
            arm = baseline.per_core * family.cores
            yield Contest(run.config, row, ours, arm, baseline.estimate)


def bus(store: Store) -> str:
    rows = []
    for run, row in store.rows(*ONE_ENGINE):
        projected = [store.rates(run.config, family, row) for family in FAMILIES]
        rows.append(
            [
                code(row["op"]),
                *against(row["alone"]["accesses"], references.ACCESS_TARGETS.get(row["op"])),
                number(row["saturated"]["accesses"]),
                number(projected[0].bus),
                *(number(each.device) for each in projected),
            ]
        )
    devices = [f"Device a second, {family.name}" for family in FAMILIES]
    return table(["Operation", "Accesses", "Target", "Saturated", "Bus a second", *devices], rows)


def _arm(store: Store, family: Family, *runs: Run) -> str:
    rows = [
        [
            code(contest.config),
            code(contest.row["op"]),
            number(contest.ours.one_job),
            number(contest.ours.saturated),
            "~" * contest.estimate + number(contest.arm),
            lead(contest.ours.one_job / contest.arm, contest.estimate),
            lead(contest.ours.saturated / contest.arm, contest.estimate),
        ]
        for contest in contests(store, family, *runs)
    ]
    headings = ["One job", "Saturated", family.processor, "One job / ARM", "Saturated / ARM"]
    return table(["Configuration", "Operation", *headings], rows, labels=2)


def zynq_7000(store: Store) -> str:
    return _arm(store, ZYNQ_7000, *ONE_ENGINE)


def ultrascale(store: Store) -> str:
    return _arm(store, ULTRASCALE, *ONE_ENGINE, *plan.ULTRASCALE_BOARDS)


def software(store: Store) -> str:
    rows = [
        [
            code(row["op"]),
            number(theirs),
            *(lead(store.rates(run.config, family, row).saturated / theirs) for family in FAMILIES),
        ]
        for run, row in store.rows(*ONE_ENGINE)
        if (theirs := store.software["rates"].get(row["op"]))
    ]
    core = f"{store.software['openssl']}, one core of {store.software['cpu']}"
    return table(["Operation", core, *(f"{family.name} / that" for family in FAMILIES)], rows)


def _ours(store: Store, other: Accelerator) -> tuple[float, float]:
    """Our figure in the other's measure, and how many times better than theirs it is."""
    run = plan.MASKED[0] if other.masked else plan.PRIME
    (row,) = (row for _, row in store.rows(run) if row["op"] == other.op)
    small, large = (store.rates(run.config, family, row).saturated for family in FAMILIES)
    hertz = ZYNQ_7000.clock_hz(store.cell_delay_ns(run.config))
    costs = {"cycles": row["latency_cycles"], "ms": 1e3 * row["latency_cycles"] / hertz}
    if other.measure in costs:
        return costs[other.measure], other.figure / costs[other.measure]
    yields = {
        "a second": small,
        "a second for each DSP block": large / store.area[run.config]["dsp"],
    }
    return yields[other.measure], yields[other.measure] / other.figure


def accelerators(store: Store) -> str:
    rows = []
    for other in references.ACCELERATORS:
        ours, ratio = _ours(store, other)
        labels = [f"{other.design} ({other.source})", other.what, code(other.op), other.measure]
        rows.append([*labels, number(other.figure), number(ours), lead(ratio)])
    headings = ["Design", "What", "Our operation", "Measure", "Theirs", "Ours", "Our lead"]
    return table(headings, rows, labels=4)


_HEADLINES = {
    plan.ECDH: "ECDH P-256",
    plan.SIGN: "ECDSA P-256 sign",
    "ecdhx25519": "X25519",
    plan.RSA: "RSA-2048 sign",
    plan.BINARY_ECDH: "ECDH K-163",
}


def headlines(store: Store) -> str:
    family, prime = ZYNQ_7000, store.area["prime"]
    rows = [
        [
            _HEADLINES[contest.row["op"]],
            number(contest.row["latency_cycles"]),
            number(contest.row["saturated_cycles"]),
            number(contest.ours.saturated),
            contest.ours.limit,
            lead(contest.ours.saturated / contest.arm, contest.estimate),
        ]
        for contest in contests(store, family, *ONE_ENGINE)
        if contest.row["op"] in _HEADLINES
    ]
    headings = [
        *("Operation", "Cycles, one job", "Cycles a job, saturated"),
        f"Projected a second at {family.clock_hz(store.cell_delay_ns('prime')) / 1e6:.0f} MHz",
        "Limit",
        f"Over both {family.cpu} cores",
    ]
    return (
        f"The default configuration has one prime engine, of about {round(prime['lut'], -3):,} LUTs"
        f" and {prime['dsp']} DSP blocks, and one\nbinary engine.\n\n{table(headings, rows)}"
    )
