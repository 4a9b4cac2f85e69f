# SPDX-License-Identifier: MIT
"""Reads NIST's CAVP and ACVP files from the folder that FPGAECC_VECTORS names.

The files are not part of the repository. With FPGAECC_FULL=1 the tests take every case, and
otherwise a sample of each section.
"""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from . import paths

# For each file: the field that opens a case, and the fields that hold for all the cases after them.
_LAYOUTS: dict[str, tuple[str, tuple[str, ...]]] = {
    "KAS_ECC_CDH_PrimitiveTest.txt": ("COUNT", ()),
    "KeyPair.rsp": ("d", ("N",)),
    "PKV.rsp": ("Qx", ()),
    "RSADPComponent800_56B.txt": ("COUNT", ()),
    "SigGen.txt": ("Msg", ()),
    "SigGen15_186-3.txt": ("SHAAlg", ("n", "e", "d")),
    "SigVer.rsp": ("Msg", ()),
    "SigVer15_186-3.rsp": ("SHAAlg", ("n",)),
}

# The DER that precedes the digest in a PKCS #1 v1.5 signature.
_DIGEST_INFO = {
    "sha1": "3021300906052b0e03021a05000414",
    "sha224": "302d300d06096086480165030402040500041c",
    "sha256": "3031300d060960864801650304020105000420",
    "sha384": "3041300d060960864801650304020205000430",
    "sha512": "3051300d060960864801650304020305000440",
}


@dataclass
class Case:
    """One test. `section` is its heading without brackets, such as "P-256,SHA-1"."""

    section: str
    line: int
    fields: dict[str, str] = field(repr=False)

    def __getitem__(self, name: str) -> int:
        return int(self.fields[name], 16)

    @property
    def curve_name(self) -> str:
        return self.section.split(",")[0]

    @property
    def outcome(self) -> str:
        """The verdict and its reason, such as "F (3 - S changed)"; "P" if the file has none."""
        return self.fields.get("Result", "P")

    @property
    def passes(self) -> bool:
        return self.outcome.startswith("P")

    @property
    def hash_name(self) -> str:
        name = self.fields.get("SHAAlg") or self.section.split(",")[1]
        return name.replace("-", "").lower()

    def digest(self) -> bytes:
        # Every message has 128 bytes, but SigVer15_186-3.rsp drops leading zero digits.
        return hashlib.new(self.hash_name, self["Msg"].to_bytes(128, "big")).digest()

    def pkcs1_block(self) -> int:
        """Return the padded digest that an RSA signature of this case's message must open to."""
        tail = b"\0" + bytes.fromhex(_DIGEST_INFO[self.hash_name]) + self.digest()
        length = (self["n"].bit_length() + 7) // 8
        return int.from_bytes(b"\0\1" + tail.rjust(length - 2, b"\xff"), "big")


def folder() -> Path | None:
    """Return where the files are, or None if the user has not said."""
    path = os.environ.get("FPGAECC_VECTORS")
    return Path(path) if path else None


def read(path: Path) -> list[Case]:
    """Return every case of a file, in order."""
    opener, shared_names = _LAYOUTS[path.name]
    cases: list[Case] = []
    shared: dict[str, str] = {}
    section = ""
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        if line.startswith("["):
            # KeyPair.rsp names the clause of FIPS 186 in a second heading under each curve.
            if "Key Pair Generation" not in line:
                section, shared = line.strip("[] "), {}
        elif "=" in line and not line.startswith("#"):
            name, value = (part.strip() for part in line.split("=", 1))
            if name in shared_names:
                shared[name] = value
                continue
            if name == opener:
                cases.append(Case(section, number, dict(shared)))
            # The first value counts: a case of the RSADP file ends in a stray, empty "d =".
            cases[-1].fields.setdefault(name, value)
    return cases


def sample(cases: list[Case]) -> list[Case]:
    """Return a case from every section, and one of every outcome for each curve or modulus size.

    A curve's sections differ only in the hash, so they share its outcomes between them.
    """
    sections: dict[str, list[Case]] = {}
    for case in cases:
        sections.setdefault(case.section, []).append(case)

    chosen: dict[int, Case] = {}
    seen: set[tuple[str, str]] = set()

    def take(case: Case) -> None:
        chosen[case.line] = case
        seen.add((case.curve_name, case.outcome))

    for members in sections.values():
        take(next((c for c in members if (c.curve_name, c.outcome) not in seen), members[0]))
    for case in cases:
        if (case.curve_name, case.outcome) not in seen:
            take(case)
    return [chosen[line] for line in sorted(chosen)]


def select(name: str, prefixes: tuple[str, ...]) -> list[Case]:
    """Return the cases to run from the sections of a file whose headings start with a prefix.

    Gives none if FPGAECC_VECTORS is unset. If it is set, a missing or empty file is an error.
    """
    if (where := folder()) is None:
        return []
    cases = [case for case in read(where / name) if case.section.startswith(prefixes)]
    if not cases:
        raise ValueError(f"{where / name} has no section that starts with one of {prefixes}")
    return cases if paths.full_run() else sample(cases)


def acvp(name: str) -> list[dict]:
    """Return every case of a folder under acvp/, each with the fields of its group.

    Gives none if FPGAECC_VECTORS is unset.
    """
    if (where := folder()) is None:
        return []
    groups = json.loads((where / "acvp" / name / "internalProjection.json").read_text())
    return [group | case for group in groups["testGroups"] for case in group["tests"]]


def strings(case: dict, names: str) -> list[bytes]:
    """Return these fields of such a case. One that it lacks is empty."""
    return [bytes.fromhex(case.get(name, "")) for name in names.split()]
