# SPDX-License-Identifier: MIT
"""Turn a configuration's RTL into Vfpgaecc.h and Vfpgaecc__ALL.a, for the harness to link."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import configs

PREFIX = "Vfpgaecc"
HW = Path(__file__).resolve().parents[1]

# Warnings are for `make lint`: those of a newer Verilator must not stop a user's build.
VERILATOR_FLAGS = [
    *("-Wno-fatal", "-Wno-lint", "-Wno-style"),
    # Verilator 5.006 takes a refusal of the parameters for a warning.
    *("-Werror-USERFATAL", "-Werror-USERERROR"),
    "--assert",
    *("-O3", "--x-assign", "fast", "--x-initial", "fast"),
]
COMPILER_FLAGS = "-fPIC -fvisibility=hidden -std=gnu++17"
# For the code that runs in every cycle. What runs once is not optimised.
OPTIMISATION = "-O2"


def verilate(config: configs.Config, folder: Path, *options: str) -> None:
    design = configs.verilator_arguments(config, folder / "roms")
    subprocess.run(
        [
            *("verilator", "--prefix", PREFIX, "--Mdir", str(folder), *options),
            *VERILATOR_FLAGS,
            # An assertion compiles its file's path in, which must not say where the sources lay.
            *(argument.removeprefix(f"{HW}/") for argument in design),
        ],
        cwd=HW,
        check=True,
    )


def assigned_names(target: ElementTree.Element) -> Iterator[str]:
    if target.tag in ("varref", "varxref"):
        yield target.attrib["name"]
    else:
        for part in target if target.tag == "concat" else target[:1]:
            yield from assigned_names(part)


def expose_state(config: configs.Config, folder: Path) -> Path:
    """Write a Verilator configuration that makes public the ROMs and whatever `<=` assigns,
    but not what the assertions keep for themselves."""
    verilate(config, folder, "--xml-only", "-DSYNTHESIS")
    state = set()
    for module in ElementTree.parse(folder / f"{PREFIX}.xml").iter("module"):
        outputs = {port.attrib["name"] for port in module.iterfind("var[@dir='output']")}
        # A module that instantiates itself has a copy under another name.
        module_name = module.attrib["origName"] + "__Vrcm" * ("__Vrcm" in module.attrib["name"])
        contents = module.iterfind(".//initial//assign[arraysel]")
        for assignment in (*module.iter("assigndly"), *contents):
            for name in assigned_names(assignment[1]):
                # A writable variable slows every cycle, but a read-only port is a mere copy.
                access = "rw" if name in outputs else "rd"
                where = f'-module "{module_name}" -var "{name}"'
                state.add(f"public_flat_{access} {where}\n")
    path = folder / "state.vlt"
    path.write_text("`verilator_config\n" + "".join(sorted(state)))
    return path


def skip_idle_inputs(folder: Path) -> None:
    """Verilator takes a writable variable for an input, and works out all that follows from it in
    every half-cycle. Have it do that only when the harness says so, which saves a third."""
    first_pass = "(0U == vlSelf->__VicoIterCount)"
    for path in folder.glob("*DepSet*.cpp"):
        if first_pass in (text := path.read_text()):
            path.write_text(text.replace(first_pass, f"({first_pass} && vlSelf->s_axi_awprot)"))


def compile_model(folder: Path, compiler: str) -> None:
    """Compile with relative paths only, so that ccache shares objects between folders."""
    subprocess.run(
        [
            *("make", "--silent", f"--jobs={os.cpu_count() or 1}", f"--file={PREFIX}.mk"),
            f"CXX={compiler}",
            f"OBJCACHE={'ccache' if shutil.which('ccache') else ''}",
            f"OPT_FAST={OPTIMISATION}",
            f"{PREFIX}__ALL.a",
        ],
        cwd=folder,
        # The variables given to an outer make would override those of Verilator's makefile.
        env={**os.environ, "MAKEFLAGS": ""},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("folder", type=Path, help="emptied first")
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--probe", action="store_true", help="for fpgaecc_probe.cpp")
    parser.add_argument("--coverage", action="store_true", help="count the lines that run")
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    try:
        config = configs.load(args.config)
        shutil.rmtree(args.folder, ignore_errors=True)
        args.folder.mkdir(parents=True)
        state = [str(expose_state(config, args.folder))] if args.probe else []
        coverage = ["--coverage-line"] * args.coverage
        verilate(config, args.folder, "--cc", "-CFLAGS", COMPILER_FLAGS, *state, *coverage)
        if args.probe:
            skip_idle_inputs(args.folder)
        compile_model(args.folder, args.compiler)
    except configs.ConfigError as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed on the configuration '{args.config}'")


if __name__ == "__main__":
    main()
