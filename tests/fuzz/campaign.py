# SPDX-License-Identifier: MIT
"""Builds and runs the libFuzzer targets. As a program, it is the longer run of `make fuzz`."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from fuzz import seeds
from security.builds import fixed_layout, sanitised
from support.paths import BUILD


@dataclass(frozen=True)
class Target:
    seeds: Callable[[], Iterable[bytes]]
    runs: int
    """In `make test`: about a second's worth."""
    parsers: str
    """The functions that even those runs must reach."""

    @property
    def name(self) -> str:
        return self.seeds.__name__


TARGETS = [
    Target(seeds.command_line, 10_000, "tidy_words parse_jobs curve_and_step parse_clock save"),
    Target(seeds.device_tree, 400, "read_blob translate take_interrupt check_clashes suits"),
    Target(seeds.doctor_config, 3_000, "module_section not_loaded"),
    Target(seeds.names, 10_000, "text_number fpgaecc_curve_by_name respell is_configuration"),
    Target(seeds.operands, 5_000, "check_ranges fpgaecc_rsa_private fpgaecc_ecdsa_verify"),
    Target(seeds.registers, 1_500, "read_engine print_polynomial fpgaecc_hw_finish recover"),
    Target(seeds.node_info, 2_000, "import_description print_engine fpgaecc_job_deliver"),
    Target(seeds.settings, 20_000, "parse_operations check_devices offload_device_name is_on"),
    Target(
        seeds.provider_keys,
        1_000,
        "adopt import_parameters offload_rsa_private offload_ecdsa_verify",
    ),
    Target(seeds.driver_signature, 10_000, "check_key take_signature take_integer put_digest"),
    Target(seeds.driver_numbers, 10_000, "fpgaecc_power_is_trivial fpgaecc_hw_get"),
    Target(seeds.driver_ioctl, 20_000, "ranges_fit fpgaecc_hw_start fpgaecc_export_outcome"),
]


def run(target: Target, folder: Path, *options: str, **streams) -> subprocess.CompletedProcess:
    """Fuzz from the seeds and from whatever an earlier run has left in `folder`."""
    build = sanitised("fuzz", "address,undefined,fuzzer-no-link", "clang", "fuzzers")
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    command = [*fixed_layout(), build / "bin" / f"fuzz-{target.name}", corpus, *options]
    # The tool's own messages are dropped. An input that takes a minute is a hang.
    command += ["-close_fd_mask=3", "-timeout=60", "-reload=0", f"-artifact_prefix={folder}/"]
    environment = {"PATH": os.environ["PATH"], "OPENSSL_CONF": os.devnull}
    return subprocess.run(command, env=environment, text=True, errors="replace", **streams)


def main() -> None:
    by_name = {target.name: target for target in TARGETS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: " + " ".join(by_name))
    parser.add_argument("--seconds", type=int, default=60, help="for each target; default: 60")
    args = parser.parse_args()
    if unknown := set(args.targets) - by_name.keys():
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    if args.seconds < 1:
        parser.error("--seconds must be at least 1")

    failed = []
    for name in args.targets or by_name:
        print(f"fuzz: {name}", flush=True)
        options = (f"-max_total_time={args.seconds}", "-verbosity=0", "-print_final_stats=1")
        if run(by_name[name], BUILD / "fuzz" / name, *options).returncode != 0:
            failed.append(name)
    sys.exit(f"fuzz: {', '.join(failed)} FAILED" if failed else 0)


if __name__ == "__main__":
    main()
