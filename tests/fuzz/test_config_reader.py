# SPDX-License-Identifier: MIT
"""The reader of hw/configs, on respelt and on damaged files."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import configs
from support.paths import ROOT

GOOD = """\
prime_engines = 2  # a comment
contexts=3
slots = 5
multiplier = "karatsuba-dfp"
multiplier_size = 7
operations = ["x25519", "rsa_crt"]

[binary]
kind = "lfsr"
engines = 4
polynomial = [233,74, 0]
width = 8
"""
FILES = {name: (ROOT / f"hw/configs/{name}.toml").read_text() for name in configs.names()}
PIECES = [*"\0\r\n\t #=[]\"',._-+0179xe{}\\\ufeff\u212a", "0x", "true", "[binary]", "9" * 5000]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("configs")


@st.composite
def respelt(draw):
    def number(match):
        form = draw(st.sampled_from(["{:d}", "{:04d}", "0{:d}", "0x{:x}", "0X{:03X}"]))
        return form.format(int(match[0]))

    name = draw(st.sampled_from(sorted(FILES)))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    content = draw(st.sampled_from([b"", b"\xef\xbb\xbf"]))
    for line in FILES[name].splitlines():
        line = line if line.startswith("#") else re.sub(r"\b\d+\b", number, line)
        content += draw(st.sampled_from([str, str.upper, str.title]))(line).encode()
        content += draw(st.sampled_from([b"", b" \t", b" # caf\xe9"]))
        content += end.encode() * draw(st.integers(1, 3))
    return name, content.rstrip() if draw(st.booleans()) else content


@settings(max_examples=60)
@given(respelt())
def test_the_spelling_changes_nothing(folder, case):
    name, content = case
    (folder / f"{name}.toml").write_bytes(content)
    assert configs.load(name, folder) == configs.load(name)


@st.composite
def damaged(draw):
    text = GOOD
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.sampled_from(range(len(text) + 1))), draw(st.integers(0, 2))
        text = text[:at] + draw(st.sampled_from(["", *PIECES])) + text[at + cut :]
    return text.encode()


@settings(max_examples=400)
@given(damaged() | st.binary())
@example(b"slots = " + b"[" * 5000)
@example(b"slots = " + b"9" * 5000)
def test_any_file_is_read_or_refused_by_name(folder, content):
    (folder / "own.toml").write_bytes(content)
    try:
        assert configs.load("own", folder).parameters()["Slots"].isdigit()
    except configs.ConfigError as error:
        assert str(error).startswith(str(folder / "own.toml"))


def test_utf16_is_named(folder):
    (folder / "own.toml").write_text(GOOD, encoding="utf-16")
    with pytest.raises(configs.ConfigError, match="UTF-16"):
        configs.load("own", folder)
