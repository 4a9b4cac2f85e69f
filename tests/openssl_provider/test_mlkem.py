# SPDX-License-Identifier: MIT
"""ML-KEM in the provider, alone and in TLS's hybrids, on each OpenSSL that has it."""

import json
import re

import pytest

from board.targets import ARCHES
from gen import probe_answers
from model.mlkem import SETS, Q
from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS
from openssl_provider.tls import handshake, identity
from report.instructions.arm import newer_openssl
from support import mlkem_jobs as jobs
from support.board import boot
from support.marks import slow, slow_unless
from support.paths import sim_library

DEVICE = {"FPGAECC_DEVICE": "sim:mlkem", "FPGAECC_STRICT": 1}


@pytest.fixture(
    params=[
        slow_unless(each.version == (3, 5), each, id=each.name)
        for each in INSTALLATIONS
        if each.version >= (3, 5)
    ]
)
def openssl(request, tmp_path):
    sim_library("mlkem")
    return OpenSSL(tmp_path, request.param, "provider")


def generating(size, seed):
    return ("genpkey", "-algorithm", f"ML-KEM-{size}", "-pkeyopt", f"hexseed:{seed.hex()}")


@pytest.mark.parametrize("size", SETS)
def test_keys_and_secrets_are_softwares(openssl, size, rng):
    def run(*arguments):
        return openssl.configured("openssl", *arguments, **DEVICE).output(hardware=1)

    seed, m, c = rng.randbytes(64), rng.randbytes(32), openssl.path()
    pem = run(*generating(size, seed))
    assert pem == openssl.software(*generating(size, seed))
    key, dk = openssl.file(pem), SETS[size].keygen(seed)
    public = openssl.file(openssl.software("pkey", "-in", key, "-pubout"))

    sending = ("pkeyutl", "-encap", "-pubin", "-inkey", public, "-out", c, "-secret", "-")
    secret = run(*sending, "-pkeyopt", f"hexikme:{m.hex()}")
    assert (secret, c.read_bytes()) == SETS[size].encaps(SETS[size].public_key(dk), m)
    secret = run(*sending)
    for sent in (c.read_bytes(), jobs.flipped(c.read_bytes(), 5)):
        receiving = ("pkeyutl", "-decap", "-inkey", key, "-in", openssl.file(sent))
        assert run(*receiving) == openssl.software(*receiving)
    assert secret == SETS[size].decaps(dk, c.read_bytes())


@pytest.mark.parametrize(
    ("group", "curve_jobs", "options"),
    [
        (None, 2, ()),
        ("MLKEM1024", 0, ("-async",)),
        slow("SecP256r1MLKEM768", 2, ()),
    ],
)
def test_a_handshake_runs_wholly_in_the_device(openssl, group, curve_jobs, options):
    """Each side in turn, against a stock peer. The default group is X25519MLKEM768."""
    options += ("-groups", group) if group else ()
    for side, kem_jobs in {"s_server": 1, "s_client": 2}.items():
        server = identity(openssl, "ecdsa")
        outcomes = handshake(openssl, server, options, options, (side,), **DEVICE)
        assert (group or "X25519MLKEM768") in outcomes["s_client"].stderr
        # By default a client also offers a share of plain X25519.
        spare = side == "s_client" and group is None
        assert outcomes[side].counts == (kem_jobs + curve_jobs + spare + 1, 0)


@pytest.mark.parametrize(
    ("variables", "counts"),
    [
        ({"FPGAECC_DEVICE": "sim:prime"}, (0, 0)),
        ({"FPGAECC_DEVICE": "sim:prime,sim:mlkem"}, (1, 0)),
        ({"FPGAECC_MASKED": 1}, (0, 0)),
        ({"FPGAECC_OFFLOAD": "-mlkem"}, (0, 0)),
        ({"FPGAECC_DEVICE": "sim:absent", "FPGAECC_STRICT": 0}, (0, 1)),
        ({"FPGAECC_DEVICE": "sim:prime,sim:absent", "FPGAECC_STRICT": 0}, (0, 1)),
    ],
    ids=["no engine", "one of two", "masked", "left out", "no device", "one is down"],
)
def test_what_is_left_to_software_gives_the_same_key(openssl, variables, counts):
    arguments = generating(768, bytes(range(64)))
    outcome = openssl.configured("openssl", *arguments, **DEVICE | variables)
    assert outcome.output(*counts) == openssl.software(*arguments)


def test_strict_mode_refuses_without_a_device(openssl):
    variables = DEVICE | {"FPGAECC_DEVICE": "sim:absent"}
    outcome = openssl.configured("openssl", *generating(768, bytes(64)), **variables)
    outcome.assert_refused("ML-KEM key generation on sim:absent")


def test_a_seed_serves_once_and_a_peers_key_is_checked_but_not_expanded(openssl, program, rng):
    _, ek, _, _ = jobs.exchange(768, rng)
    keys = [ek, *(jobs.with_coefficient(ek, i, v) for i in (0, 767) for v in (Q - 1, Q, 4095))]
    command = (program(openssl.installation, "mlkem_calls"), *map(openssl.file, keys))
    ours = openssl.configured(*command, **DEVICE | {"FPGAECC_STRICT": 0})
    theirs = openssl.run(*command).output(hardware=0).decode()
    largest = r"largest allocation (\d+)"
    printed = ours.output(hardware=24, fallback=1).decode()
    assert re.sub(largest, "", printed) == re.sub(largest, "", theirs)
    assert theirs.count("refused") == 4
    matrix_bytes = 9 * 256 * 2
    assert int(re.search(largest, ours.stdout.decode())[1]) < matrix_bytes
    assert int(re.search(largest, theirs)[1]) >= matrix_bytes


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["arm64", "armhf"])
def test_a_default_handshake_on_the_virtual_board(arch):
    """The server is Debian 13's OpenSSL, and the driver has tested the engine before it starts."""
    root, target = newer_openssl(ARCHES[arch]), ARCHES[arch]
    libraries = f"/root/{root.name}/usr/lib/{target.triplet}"
    script = f"""
        cat /sys/class/misc/fpgaecc0/counters/jobs
        newer="{libraries}/{target.loader} --library-path {libraries} {root.name}/usr/bin/openssl"
        export OPENSSL_CONF=/dev/null
        $newer req -x509 -newkey ec -pkeyopt group:P-256 -noenc -subj /CN=test \\
            -keyout key -out certificate 2>/dev/null
        OPENSSL_CONF=/usr/share/doc/fpgaecc/openssl-provider.cnf FPGAECC_STRICT=1 \\
            FPGAECC_STATS=stats $newer s_server -unix socket -naccept 1 -www -key key \\
            -cert certificate >log &
        for second in $(seq 200); do grep -q ACCEPT log && break; sleep 1; done
        $newer s_client -unix socket -brief -CAfile certificate -verify_return_error </dev/null
        wait $!
        cat stats
    """
    run = boot(script, arch=arch, config="mlkem", files=[root], timeout=900)
    assert run.status == 0 and "X25519MLKEM768" in run.output, run.output + run.log[-3000:]
    probed, *_, stats = run.output.splitlines()
    on_this_device = [a for a in probe_answers.answers() if a.opcode != "POINT_MUL"]
    assert int(probed) == len(on_this_device) + 1  # and the multiple on P-256
    assert [json.loads(stats)[name] for name in ("hardware", "fallback")] == [4, 0]


@pytest.mark.slow
def test_the_nodes_that_a_board_lacks_are_not_devices_that_are_down():
    """So strict mode leaves ML-KEM to software on a board whose one device has no such engine."""
    root, target = newer_openssl(ARCHES["armhf"]), ARCHES["armhf"]
    libraries = f"/root/{root.name}/usr/lib/{target.triplet}"
    script = f"""
        OPENSSL_CONF=/usr/share/doc/fpgaecc/openssl-provider.cnf FPGAECC_STRICT=1 \\
            FPGAECC_STATS=stats {libraries}/{target.loader} --library-path {libraries} \\
            {root.name}/usr/bin/openssl genpkey -algorithm ML-KEM-768 -out key
        cat stats
    """
    run = boot(script, arch="armhf", config="prime", files=[root])
    assert run.status == 0 and json.loads(run.output)["fallback"] == 0, run.output
