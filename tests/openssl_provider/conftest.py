# SPDX-License-Identifier: MIT
"""The provider's tests, and those that the engine must pass in the same way."""

import collections
import functools
import random
from pathlib import Path

import pytest

from openssl_engine.harness import OpenSSL
from openssl_engine.installations import INSTALLATIONS, SYSTEM

MODULES = [(SYSTEM, "engine"), *((installation, "provider") for installation in INSTALLATIONS)]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """The system's OpenSSL runs every case. Short of a full run, the others take turns."""
    others = INSTALLATIONS[1:]
    cases = collections.defaultdict(list)
    for item in items:
        if item.path.parent == Path(__file__).parent and hasattr(item, "callspec"):
            params = item.callspec.params
            installation = params["module"][0] if "module" in params else params.get("provider")
            if installation in others:
                cases[item.function, others.index(installation)].append(item)
    for (_, turn), tests in cases.items():
        for number, test in enumerate(tests):
            # The Thue-Morse sequence, since plain turns would keep step with a product of cases.
            if len(tests) >= len(others) and number.bit_count() % len(others) != turn:
                test.add_marker(pytest.mark.slow)


@pytest.fixture(params=INSTALLATIONS, ids=lambda installation: installation.name)
def provider(request: pytest.FixtureRequest, tmp_path: Path) -> OpenSSL:
    """The provider, on each OpenSSL."""
    return OpenSSL(tmp_path, request.param, "provider")


@pytest.fixture(params=MODULES, ids=lambda pair: f"{pair[1]}-{pair[0].name}")
def module(request: pytest.FixtureRequest, tmp_path: Path) -> OpenSSL:
    """The engine, and the provider on each OpenSSL."""
    return OpenSSL(tmp_path, *request.param)


@pytest.fixture(params=["engine", "provider"])
def system_module(request: pytest.FixtureRequest, tmp_path: Path) -> OpenSSL:
    """The engine and the provider, on the system's OpenSSL."""
    return OpenSSL(tmp_path, SYSTEM, request.param)


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> random.Random:
    """A generator that gives each test its own values, the same on every run."""
    return random.Random(request.node.originalname)


@pytest.fixture(scope="session")
def program(tmp_path_factory: pytest.TempPathFactory):
    """Compiles one of this folder's C files for an installation."""

    @functools.cache
    def compiled(installation, name):
        source, folder = Path(__file__).with_name(f"{name}.c"), tmp_path_factory.mktemp(name)
        return installation.compile(source, folder, "-rdynamic", "-lssl", "-lcrypto", "-lfpgaecc")

    return compiled
