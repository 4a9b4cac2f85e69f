# SPDX-License-Identifier: MIT
"""NIST's CAVP files for prime curves, binary curves and RSA, through the library and the RTL.

Each test takes one section of a file. support/nist.py says where the files come from.
"""

import itertools

import pytest

from lib.rig import open_sim
from model.reference import named_curve
from support import nist, paths
from support.marks import slow

pytestmark = pytest.mark.skipif(
    nist.folder() is None, reason="FPGAECC_VECTORS does not name a folder of NIST's CAVP files"
)


def configuration(section):
    if not section.startswith(("K-", "B-")):
        return "prime"
    m = int(section[2:5])
    # The default configuration has that field, and its simulator is there anyway.
    return "pynq-z2" if m == 163 and not paths.full_run() else f"hpecc-{m}"


@pytest.fixture
def device(cases):
    with open_sim(configuration(cases[0].section)) as opened:
        yield opened


def each_section(name):
    cases = nist.select(name, ("P-", "K-", "B-", "mod = "))
    sections = [list(group) for _, group in itertools.groupby(cases, lambda case: case.section)]
    ids = [f"{group[0].section}, {len(group)} cases" for group in sections]
    # Each binary field needs a simulator of its own, which takes a minute to build.
    marked = [
        slow(group) if group[0].section[2:5] in ("233", "283", "409", "571") else group
        for group in sections
    ]
    return pytest.mark.parametrize("cases", marked, ids=ids)


def check(device, cases, submit, expect):
    """Run one job for each case. A failure shows the line of the file."""
    lines = [case.line for case in cases]
    outcomes = dict(zip(lines, device.batch(map(submit, cases)), strict=True))
    assert outcomes == dict(zip(lines, map(expect, cases), strict=True))


def point(case, name="Q"):
    return case[f"{name}x"], case[f"{name}y"]


@each_section("KAS_ECC_CDH_PrimitiveTest.txt")
def test_cofactor_ecdh_matches_nist(device, cases):
    curve = cases[0].curve_name
    check(
        device,
        cases,
        lambda case: device.submit.ecdh(curve, case["dIUT"], point(case, "QCAVS"), cofactor=True),
        lambda case: case["ZIUT"],
    )
    check(
        device,
        cases,
        lambda case: device.submit.derive_public(curve, case["dIUT"]),
        lambda case: point(case, "QIUT"),
    )


@each_section("KeyPair.rsp")
def test_key_pairs_match_nist(device, cases):
    check(
        device, cases, lambda case: device.submit.derive_public(case.curve_name, case["d"]), point
    )


@each_section("PKV.rsp")
def test_public_key_validation_matches_nist(device, cases):
    outcomes = {
        "P (0 )": None,
        "F (1 - Q_x or Q_y out of range)": "COORDINATE_RANGE",
        "F (2 - Point not on curve)": "NOT_ON_CURVE",
    }

    def submit(case):
        return device.submit.point_check(case.curve_name, point(case), subgroup=True)

    # A coordinate longer than the field cannot be put in a job, so the library refuses it.
    bits = named_curve(cases[0].curve_name).field_bits
    too_long = [case for case in cases if max(point(case)).bit_length() > bits]
    for case in too_long:
        with device.expect_refusal(outcomes[case.outcome], jobs=0):
            submit(case)
    others = [case for case in cases if case not in too_long]
    check(device, others, submit, lambda case: outcomes[case.outcome])


@each_section("SigGen.txt")
def test_ecdsa_signing_matches_nist(device, cases):
    check(
        device,
        cases,
        lambda case: device.submit.sign(case.curve_name, case["d"], case.digest(), case["k"]),
        lambda case: (case["R"], case["S"]),
    )


@each_section("SigVer.rsp")
def test_ecdsa_verification_matches_nist(device, cases):
    check(
        device,
        cases,
        lambda c: device.submit.verify(c.curve_name, point(c), c.digest(), c["R"], c["S"]),
        lambda case: None if case.passes else "BAD_SIGNATURE",
    )


@each_section("SigGen15_186-3.txt")
def test_rsa_signing_matches_nist(device, cases):
    check(
        device,
        cases,
        lambda case: device.submit.rsa_plain(case["n"], case["e"], case["d"], case.pkcs1_block()),
        lambda case: case["S"],
    )


@each_section("SigVer15_186-3.rsp")
def test_rsa_verification_matches_nist(device, cases):
    opened = device.batch(device.submit.rsa_public(c["n"], c["e"], c["S"]) for c in cases)
    for case, block in zip(cases, opened, strict=True):
        assert (block == case.pkcs1_block()) == case.passes, case
        # Any wrong result would do for a case that fails, so compare the number too.
        in_range = case["S"] < case["n"]
        assert block == (pow(case["S"], case["e"], case["n"]) if in_range else "OPERAND_RANGE"), (
            case
        )


@each_section("RSADPComponent800_56B.txt")
def test_rsa_decryption_matches_nist(device, cases):
    check(
        device,
        cases,
        lambda case: device.submit.rsa_plain(case["n"], case["e"], case["d"], case["c"]),
        lambda case: case["k"] if case.passes else "OPERAND_RANGE",
    )
