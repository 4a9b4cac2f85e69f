# SPDX-License-Identifier: MIT
"""Check a configuration, and print the name and value of each parameter of fpgaecc_top."""

import argparse
import sys
from pathlib import Path

from configs import ConfigError, design_sources, load


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m configs", description=__doc__)
    parser.add_argument("config")
    parser.add_argument("--engines", help="another number of prime engines")
    parser.add_argument(
        "--sources",
        type=Path,
        metavar="FOLDER",
        help="write the ROMs there, and print the path of every source file instead",
    )
    args = parser.parse_args()
    try:
        config = load(args.config)
        if args.engines:
            config = config.with_prime_engines(args.engines)
        if args.sources:
            print(*design_sources(config, args.sources.resolve()), sep="\n")
        else:
            print(*(f"{name} {value}" for name, value in config.parameters().items()), sep="\n")
    except (ConfigError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
