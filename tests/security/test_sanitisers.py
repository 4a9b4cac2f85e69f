# SPDX-License-Identifier: MIT
"""The library, the tool, the engine and the provider under ASan with UBSan, and under TSan."""

import functools
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from dts.test_doctor import TREE
from dts.trees import compile_tree
from model import reference
from openssl_engine import der
from openssl_engine.harness import OpenSSL, Outcome
from openssl_engine.installations import Installation
from openssl_provider import tls
from openssl_provider.stories import STORIES
from security import job_mix, soaking
from security.builds import fixed_layout, sanitised
from support.marks import slow
from support.paths import ROOT, sim_library

TESTS = ROOT / "tests"
SANITISERS = {"address": "address,undefined", "thread": "thread"}
HOOKS = {"address": ["__asan_report_", "__ubsan_handle_"], "thread": ["__tsan_read"]}
PRODUCTS = ["bin/fpgaecc", "lib/libfpgaecc.so", "lib/engines-3/fpgaecc.so"]
PRODUCTS += ["lib/ossl-modules/fpgaecc.so"]

OPTIONS = {
    "ASAN_OPTIONS": "strict_string_checks=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    # A child of a process with threads starts the library's own thread again.
    "TSAN_OPTIONS": "halt_on_error=1 die_after_fork=0 atexit_sleep_ms=0",
}
CANNOT_RUN = {
    # ASan's allocator can deadlock in the child of a fork while other threads allocate.
    "address": ["process busy-threads", "busy"],
    # TSan ends a child whose new thread has the id of one in the parent, and needs a large stack.
    "thread": [
        "process descriptor",
        "fork-with-jobs-pending",
        "child-frees-the-parents-jobs",
        "small-stack",
    ],
}
# OpenSSL never frees a job that is not resumed, and a child has lost its parent's other threads.
LOSE_MEMORY = ["free-while-paused", "fork-with-jobs-pending", "child-frees-the-parents-jobs"]
LOSE_MEMORY += ["process descriptor"]
FINDING = re.compile(r"(ERROR|WARNING|FATAL): \w+Sanitizer|runtime error")


@dataclass(frozen=True)
class SanitisedBuild(Installation):
    @property
    def build(self) -> Path:
        return sanitised(self.name, SANITISERS[self.name])

    @functools.cache  # noqa: B019
    def program(self, *sources: Path) -> Path:
        worker = os.environ.get("PYTEST_XDIST_WORKER", "alone")
        target = self.build / "bin" / f"test-{sources[0].stem}-{worker}"
        flags = ["-std=c11", "-O1", "-g1", f"-fsanitize={SANITISERS[self.name]}", "-pthread"]
        flags += ["-fno-sanitize-recover=all", f"-I{ROOT / 'lib/include'}", f"-I{ROOT / 'hw/sim'}"]
        libraries = [f"-L{self.build / 'lib'}", "-lfpgaecc", "-lssl", "-lcrypto", "-ldl"]
        subprocess.run(["gcc", *flags, *sources, "-o", target, *libraries], check=True)
        return target


class Sanitised(OpenSSL):
    """Any finding fails the test, also one in a child or in a run that is meant to fail."""

    def start(self, *command, **variables):
        return super().start(*fixed_layout(), *command, **(OPTIONS | variables))

    def run(self, *command, **variables) -> Outcome:
        outcome = super().run(*command, **variables)
        assert not FINDING.search(outcome.stderr), outcome.stderr
        return outcome

    def succeeds(self, *command, **variables) -> Outcome:
        outcome = self.run(*command, **variables)
        assert outcome.status == 0, outcome
        return outcome

    def program(self, *sources: str | Path) -> Path:
        return self.installation.program(*(TESTS / source for source in sources))


@pytest.fixture(params=SANITISERS)
def under(request, tmp_path) -> Sanitised:
    sim_library("prime")
    return Sanitised(tmp_path, SanitisedBuild(request.param))


@pytest.fixture(params=["engine", "provider"])
def module(request, under) -> Sanitised:
    under.module = request.param
    return under


@pytest.fixture
def plain(tmp_path_factory) -> OpenSSL:
    return OpenSSL(tmp_path_factory.mktemp("plain"))


def cases(names, quick=None):
    """Each name with each sanitiser that can run it. Those that are not `quick` are slow."""
    return [
        (pytest.param if quick is None or name in quick else slow)(sanitiser, name)
        for sanitiser in SANITISERS
        for name in names
        if name not in CANNOT_RUN[sanitiser]
    ]


def leak_check(name):
    return {"ASAN_OPTIONS": "detect_leaks=0"} if name in LOSE_MEMORY else {}


def test_every_part_is_instrumented(under):
    for product in PRODUCTS:
        imports = subprocess.check_output(["nm", "-Du", under.installation.build / product])
        assert all(hook in imports.decode() for hook in HOOKS[under.installation.name]), product


@pytest.mark.parametrize(
    ("under", "mistake", "report"),
    [
        ("address", "overflow", r"heap-buffer-overflow.*\n.*\n +#0 \S+ in fpgaecc_curve_by_name"),
        ("address", "leak", r"detected memory leaks[\s\S]* in fpgaecc_curve_by_name"),
        ("address", "misalign", r"lib/src/sized.c:.*runtime error: load of misaligned"),
        ("thread", "race", r"data race.*\n.*\n +#0 fpgaecc_curve_by_name"),
    ],
    indirect=["under"],
    ids=["overflow", "leak", "misalign", "race"],
)
def test_a_mistake_is_found_within_the_library(under, mistake, report):
    outcome = OpenSSL.run(under, under.program("security/canary.c"), mistake)
    assert outcome.status != 0 and FINDING.search(outcome.stderr), outcome
    assert re.search(report, outcome.stderr), outcome.stderr


def test_a_sample_of_the_soak(under):
    jobs = job_mix.sample(each=12, only_cheap=True)
    cheap_kinds = {job.kind for job in jobs}
    jobs += [job for job in job_mix.sample(each=1) if job.kind not in cheap_kinds]
    command = (under.program(*soaking.SOURCES), *soaking.arguments(under.folder, jobs, rounds=2))
    soaking.check(under.succeeds(*command).stdout.decode(), jobs)


LIBRARY_PROGRAMS = [
    *(f"threads sim:prime {way}-worker" for way in ("with", "without")),
    *(f"process {name}" for name in ("pending-jobs", "busy-threads", "descriptor", "exit-early")),
    "process callers-bus {simulator}",
]


@pytest.mark.parametrize(("under", "command"), cases(LIBRARY_PROGRAMS), indirect=["under"])
def test_the_librarys_programs(under, command):
    name, *words = command.format(simulator=sim_library("prime")).split()
    outcome = under.succeeds(under.program(f"lib/programs/{name}.c"), *words, **leak_check(command))
    assert outcome.stdout == b"ok\n"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("-d sim info", "named curves"),
        ("bench --json --jobs 3 ecdsabrp160r1-verify rsa1024-verify", "saturated_cycles"),
        ("doctor -d sim:prime --openssl-conf {provider}", "signed with P-256 on the device"),
        ("doctor --tree {tree}", "on interrupt 104"),
        ("overlay --family zynq --address 0x40000000 --clock 100 -o /dev/stdout", "crypto@4000"),
        slow("-d sim selftest", "passed"),
    ],
)
def test_the_tool(under, command, output):
    sim_library("pynq-z2")
    files = {"tree": compile_tree(TREE, under.path())}
    files["provider"] = under.installation.build / "openssl-provider.cnf"
    assert output.encode() in under.succeeds("fpgaecc", *command.format(**files).split()).stdout


def test_the_openssl_command(module, plain):
    """Each kind of key, wrong signatures, and a fallback."""
    rng = random.Random(1)
    message = module.file(b"message")
    curve = reference.named_curve("secp112r1")
    ec = module.file(der.ec_private_key(curve, 12345))
    peer = module.file(der.ec_public_key(curve, curve.mul(77, curve.g)))

    def on_device(*arguments):
        outcome = module.succeeds("openssl", *arguments, OPENSSL_CONF=module.config)
        assert outcome.counts[0] > 0 and outcome.counts[1] == 0, outcome
        return outcome.stdout

    for key in (ec, module.file(der.rsa_private_key(reference.rsa_key(rng, 256, 256)))):
        signature = module.file(on_device("dgst", "-sign", key, message))
        verify = ("dgst", "-prverify", key, "-signature", signature)
        assert on_device(*verify, message) == plain.software(*verify, message)
        assert module.configured("openssl", *verify, key).status == 1
    derive = ("pkeyutl", "-derive", "-inkey", ec, "-peerkey", peer)
    assert on_device(*derive) == plain.software(*derive)
    if module.module == "provider":
        on_device("genpkey", "-algorithm", "DHX", "-pkeyopt", "group:dh_1024_160")
    assert module.configured("openssl", *derive, FPGAECC_DEVICE="sim:absent").counts == (0, 1)


def test_a_tls_handshake(module, plain):
    server = tls.identity(plain, "ecdsa")
    outcomes = tls.handshake(module, server, (), ())
    assert outcomes["s_server"].counts[0] > 0 and not FINDING.search(outcomes["s_server"].stderr)


@pytest.mark.parametrize(
    ("under", "scenario"),
    cases(["reload", "threads", "forks", "busy"]),
    indirect=["under"],
)
def test_the_engines_life(under, scenario):
    outcome = under.succeeds(under.program("openssl_engine/lifecycle.c"), scenario)
    assert outcome.counts[0] > 0


@pytest.mark.parametrize("scenario", [slow("contexts"), "load-and-unload"])
def test_the_providers_calls(under, scenario):
    under.module = "provider"
    config = {"OPENSSL_CONF": under.config} if scenario == "contexts" else {}
    outcome = under.succeeds(under.program("openssl_provider/evp_calls.c"), scenario, **config)
    assert outcome.counts[0] > 0


@pytest.mark.parametrize(
    ("under", "name"), cases(STORIES, quick=["free-while-paused", "threads"]), indirect=["under"]
)
def test_a_servers_life(module, name):
    command = (module.program("openssl_provider/server_life.c"), *STORIES[name].split())
    # The program checks the counters itself.
    variables = {"OPENSSL_CONF": module.config, "FPGAECC_STRICT": 1, "FPGAECC_STATS": ""}
    module.succeeds(*command, **variables, **leak_check(name))


@pytest.mark.slow
@pytest.mark.parametrize("under", ["address"], indirect=True)
def test_the_librarys_tests_of_bad_arguments_and_faults(under):
    build = under.installation.build
    (build / "lib/fpgaecc").mkdir(exist_ok=True)
    for config in ("prime", "prime-dual", "pynq-z2"):
        link = build / "lib/fpgaecc" / sim_library(config).name
        link.unlink(missing_ok=True)
        link.symlink_to(sim_library(config))
    files = [TESTS / f"lib/test_{name}.py" for name in ("arguments", "faults", "jobs", "open")]
    options = ("-q", "-m", "not slow", "-p", "no:cacheprovider", "--capture=sys")
    # That one links a program of its own, without the sanitiser.
    options += ("-k", "not test_a_bit_length_does_not_wrap_round")
    # Python itself does not free everything.
    variables = {"ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc", "FPGAECC_BUILD": build}
    outcome = under.run(sys.executable, "-m", "pytest", *options, *files, **variables)
    assert outcome.status == 0 and outcome.counts[0] > 0, outcome.stdout.decode()
