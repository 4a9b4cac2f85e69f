# SPDX-License-Identifier: MIT
"""Operations a second, from measured cycles and accesses and an assumed clock and bus."""

from dataclasses import dataclass
from functools import cache

from speed import Family, load_families

from .references import ACCESS_NS, ASSUMED_CELL_DELAY_NS
from .store import Row, Store


@dataclass(frozen=True)
class Rates:
    device: float
    """Saturated, with a bus that takes no time."""
    bus: float
    """What one host core's accesses allow."""
    one_job: float
    """One job at a time, whose transfers overlap nothing."""

    @property
    def saturated(self) -> float:
        return min(self.device, self.bus)


@cache
def families() -> tuple[Family, Family]:
    """Zynq-7000 and UltraScale+."""
    small, large = load_families()
    return small, large


def clock_hz(store: Store, config: str, family: Family) -> float:
    delay: float = store.area.get(config, {}).get("cell_delay_ns", ASSUMED_CELL_DELAY_NS)
    return 1e6 * family.assumed_mhz * min(1, ASSUMED_CELL_DELAY_NS / delay)


def rates(row: Row, hertz: float) -> Rates:
    access = ACCESS_NS * 1e-9
    return Rates(
        device=hertz / row["saturated_cycles"],
        bus=1 / (row["saturated"]["accesses"] * access),
        one_job=1 / (row["latency_cycles"] / hertz + row["alone"]["accesses"] * access),
    )
