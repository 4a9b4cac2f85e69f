# SPDX-License-Identifier: MIT
"""`make install` from a clone: its programs, and its manuals and completion against the tool."""

import re
import subprocess
from pathlib import Path

import pytest

from support import paths

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
PAGES = ["man1/fpgaecc.1", "man3/libfpgaecc.3", "man7/fpgaecc-openssl.7"]

# Each prints what its shell offers at the end of the line $2, with the completion in the file $1.
BASH = r"""
source "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
_fpgaecc fpgaecc
printf '%s\n' "${COMPREPLY[@]}"
"""
ZSH = r"""
zmodload zsh/zpty
export FOLDER=${1:h} SETUP='
  fpath=($FOLDER $fpath); autoload compinit; compinit -u -D
  compadd() {
    local -a found
    (( ${@[(I)-[OAD]]} )) || { builtin compadd -O found "$@"; print -l -- "" "offer="$^found }
    builtin compadd "$@"
  }
  offer() { zle complete-word; print "\nend=1" }
  zle -N offer; bindkey -e "^T" offer; print "ready=1"'
zpty shell zsh -f -i
zpty -w shell 'eval $SETUP'
zpty -r shell text '*ready=1*'
zpty -w -n shell "$2"$'\C-T'
zpty -r shell text '*end=1*'
zpty -d shell
print -l -- ${${(M)${(f)${text//$'\r'}}:#offer=*}#offer=}
"""


def test_openssl_speed_runs_on_the_simulator(installed, module_options, tmp_path):
    installed.check_openssl_speed(tmp_path, module_options)


def test_the_installed_configuration_loads_the_provider(installed, tmp_path):
    configuration = installed.prefix / "share/doc/fpgaecc/openssl-provider.cnf"
    installed.check_openssl_speed(tmp_path, (), OPENSSL_CONF=configuration)


def test_every_file_belongs_to_a_debian_package(installed):
    """Otherwise `make deb` fails, which only the slow tests would show."""
    lists = (paths.ROOT / "packaging/debian").glob("*.install")
    patterns = [line.split()[0] for path in lists for line in path.read_text().splitlines()]
    libdir = installed.libdir.relative_to(installed.prefix)
    left = {path for path in installed.prefix.rglob("*") if not path.is_dir()}
    for pattern in patterns:
        pattern = pattern.removeprefix("usr/").replace("lib/*/", f"{libdir}/")
        found = list(installed.prefix.glob(pattern))
        assert found, f"nothing is installed as {pattern}"
        left = {path for path in left if not any(map(path.is_relative_to, found))}
    assert left == set()


def test_the_example_links(installed, tmp_path):
    installed.check_example(tmp_path)


def test_the_group_of_the_udev_rule_is_made(installed):
    rule = (installed.prefix / "lib/udev/rules.d/60-fpgaecc.rules").read_text()
    group = re.search(r'GROUP="(\w+)"', rule)[1]
    assert f"\ng {group} " in (installed.prefix / "lib/sysusers.d/fpgaecc.conf").read_text()


def rendered(installed, page):
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n"]
    result = subprocess.run(
        [*command, installed.prefix / "share/man" / page], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(scope="module")
def usage(installed, output):
    """The long options of each command, from the tool's own help. "" has the general ones."""
    tool = installed.prefix / "bin/fpgaecc"
    general = output(tool, "--help")

    def options(text):
        return set(re.findall(rf"^ +(?:-\w, )?({OPTION})", text, re.M))

    def section(title):
        return "".join(re.findall(rf"^{title}:\n((?: .*\n)+)", general, re.M))

    found = {"": options(section("Options"))}
    for command in re.findall(r"^  (\w+)", section("Commands"), re.M):
        own = output(tool, command, "--help")
        text = section(f"Options? of {command}") if own == general else own
        found[command] = options(text) - found[""]
    assert "--json" in found["bench"]
    assert "--family" in found["overlay"]
    return found


def test_the_tools_page_has_its_commands_and_options(installed, usage):
    source = (installed.prefix / "share/man" / PAGES[0]).read_text().replace("\\-", "-")
    sections = re.findall(r"^\.S[HS] (OPTIONS|[a-z]+).*\n((?:(?!\.S[HS]).*\n)*)", source, re.M)
    documented = {
        name.replace("OPTIONS", ""): set(re.findall(OPTION, text)) for name, text in sections
    }
    assert documented == usage
    statuses = re.findall(r"^\| (\d) \|", (paths.ROOT / "docs/reference/cli.md").read_text(), re.M)
    assert set(re.findall(r"^\.B (\d)$", source, re.M)) == set(statuses)


def test_the_pages_name_only_what_exists_and_every_variable(installed):
    text = "".join(rendered(installed, page) for page in PAGES)
    files = re.findall(rf"{re.escape(str(installed.prefix))}/\S+", text)
    assert len(files) > len(PAGES)
    assert [file for file in files if not Path(file).is_file()] == []

    sources = [
        path for top in ("cli", "lib", "openssl-engine") for path in (paths.ROOT / top).rglob("*.c")
    ]
    code = "".join(path.read_text() for path in sources)
    variables = set(re.findall(r'(?:getenv\(|SETTING_\w+\] = )"(FPGAECC_\w+)"', code))
    variables |= set(re.findall(r"ENV::(\w+)", (paths.BUILD / "openssl-provider.cnf").read_text()))
    header = (installed.prefix / "include/fpgaecc.h").read_text()
    names = set(re.findall(r"\b(?:fpgaecc|FPGAECC)_\w+", text))
    assert "FPGAECC_DEVICE" in variables
    assert variables <= names <= variables | set(re.findall(r"\w+", header))


@pytest.fixture(params=["bash", "zsh"])
def shell(request):
    return request.param


@pytest.fixture
def offers(installed, output, shell):
    script, file = {
        "bash": (BASH, "share/bash-completion/completions/fpgaecc"),
        "zsh": (ZSH, "share/zsh/site-functions/_fpgaecc"),
    }[shell]

    def complete(line):
        path = f"{installed.prefix}/bin:/usr/bin:/bin"
        arguments = (shell, installed.prefix / file, f"fpgaecc {line}")
        return set(output(shell, "-c", script, *arguments, PATH=path, TERM="xterm").split())

    return complete


def test_completion_offers_the_commands_and_their_options(offers, usage):
    assert offers("") == usage.keys() - {""}
    assert offers("--") == usage[""]
    for command in usage.keys() - {""}:
        assert offers(f"{command} --") - usage[""] == usage[command]


def test_completion_offers_values(offers, shell):
    assert offers("-d sim bench rsa2048") == {
        f"rsa2048-{op}" for op in ("sign", "verify", "encrypt")
    }
    assert offers("overlay --family ") == offers("overlay --family=z") == {"zynq", "zynqmp"}
    assert offers("--device s") == {"sim", "sim:prime"}
    # For bash, a word ends at a colon.
    assert offers("info --device sim:p") == {"prime" if shell == "bash" else "sim:prime"}
    assert offers("bench --jobs ") == set()
