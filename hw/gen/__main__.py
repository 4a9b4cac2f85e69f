# SPDX-License-Identifier: MIT
"""Rewrites the generated files: `PYTHONPATH=hw python -m gen`."""

from gen.outputs import ANSWERS, ROOT, SLOW, from_spec, read


def main() -> None:
    """Writes only the files that differ, so that nothing is rebuilt without need."""
    wanted = [name for name in ANSWERS if name != SLOW or not (ROOT / name).exists()]
    for name, text in (from_spec() | {name: ANSWERS[name]() for name in wanted}).items():
        if not (ROOT / name).exists() or read(name) != text:
            (ROOT / name).write_text(text, encoding="utf-8")
            print(f"wrote {name}")


if __name__ == "__main__":
    main()
