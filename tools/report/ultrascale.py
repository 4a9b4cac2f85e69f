# SPDX-License-Identifier: MIT
"""Synthesise a configuration for UltraScale+, engine by engine, and add up its cells.

Writes BUILD/area/CONFIG.ultrascale.json. Configurations share the runs of engines that are alike.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import configs
from report import ReportError, area
from report.area import Design
from report.projection import Row


def _part(design: Design, folder: Path, without: list[str]) -> Row:
    """Its cells, and the type and parameters of each instance of the modules that are left out."""
    instances = " ".join(f"t:{module}" for module in without)
    script = [
        area.reading(design) + "".join(f" --blackboxed-module {module}" for module in without),
        *([f"json -o engines.json {instances}", f"expose -evert {instances}"] if without else []),
        "synth_xilinx -family xcup -uram -flatten -abc9 -noiopad",
        "tee -o stat.json stat -json",
    ]

    def read(work: Path, log: str) -> Row:
        modules = json.loads((work / "engines.json").read_text())["modules"] if without else {}
        cells = [cell for module in modules.values() for cell in module["cells"].values()]
        return {
            "cells": area.cells_in(work),
            "engines": [(c["type"], c["parameters"]) for c in cells],
        }

    return area.run_once(design, "\n".join(script), folder, read)


def measure(name: str, build: Path) -> Row:
    """Cells that whole-design synthesis would share between the parts are counted in each."""
    folder, whole = build / "area", area.whole_device(name, build, uram=True)
    engines = [path.stem for path in whole.sources if path.stem.endswith("_engine")]
    rest = _part(replace(whole, name=f"{name}-without-engines.ultrascale"), folder, engines)
    cells: Counter[str] = Counter(rest["cells"])
    for module, bits in rest["engines"]:
        parameters = {key: f"{len(value)}'b{value}" for key, value in bits.items()}
        engine = Design(module, module, parameters, whole.sources)
        engine = replace(engine, name=f"{module}-{area.digest(engine)[:8]}.ultrascale")
        cells.update(_part(engine, folder, [])["cells"])
    report = area.totals(cells) | {"uram": cells["URAM288"]}
    (folder / f"{name}.ultrascale.json").write_text(json.dumps(report, indent=2) + "\n")
    stamp = f"{area.digest(whole)}\n{area.find_yosys().version}\n"
    (folder / f"{name}.ultrascale.sha256").write_text(stamp)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(prog="make area-ultrascale", description=__doc__)
    parser.add_argument("config")
    parser.add_argument("--build", type=Path, default=Path("build"), help="default: build")
    args = parser.parse_args()
    try:
        report = measure(args.config, args.build)
    except (ReportError, configs.ConfigError, OSError) as error:
        sys.exit(f"area: {error}")
    print(f"{args.config}:", ", ".join(f"{n:g} {key.upper()}" for key, n in report.items()))


if __name__ == "__main__":
    main()
