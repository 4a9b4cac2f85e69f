# SPDX-License-Identifier: MIT
"""BitBake's own parser and fetcher on the layer. OpenEmbedded's classes are empty stand-ins."""

import hashlib
import json
import re
import sys

import pytest

from support import paths

CLASSES = ("base", "bash-completion", "cmake", "module", "pkgconfig", "useradd")
MANUAL = (paths.ROOT / "docs/reference/packages.md").read_text()

CORE = """
BBPATH .= ":${LAYERDIR}"
BBFILE_COLLECTIONS += "core"
BBFILE_PATTERN_core = ""
LAYERSERIES_COMPAT_core = "${LAYERSERIES_CORENAMES}"
"""
CONFIGURATION = """
PN = "${@bb.parse.vars_from_file(d.getVar('FILE', False), d)[0]}"
THISDIR = "${@os.path.dirname(d.getVar('FILE'))}"
OVERRIDES = "linux"
SRCPV = "${@bb.fetch2.get_srcrev(d)}"
AUTOREV = "${@bb.fetch2.get_autorev(d)}"
CACHE = "${TOPDIR}/cache"
DL_DIR = "${TOPDIR}/downloads"
WORKDIR = "${TOPDIR}/${PN}"
"""
# BitBake changes the interpreter's logging and imports, so it gets a process of its own.
PARSE = """
import glob, json, sys, unittest.mock
# PyPI's BitBake leaves out the server of task hashes, which only a build uses.
sys.modules["hashserv"] = sys.modules["hashserv.client"] = unittest.mock.Mock()
import bb.cookerdata, bb.fetch2
builder = bb.cookerdata.CookerDataBuilder(bb.cookerdata.CookerConfiguration())
builder.parseBaseConfiguration()
recipes = {}
for path in glob.glob(builder.data.getVar("BBFILES").strip()):
    recipe = builder.parseRecipe(path, [], "fpgaecc")
    recipe.getVar("PV")  # This looks up the revision.
    fetcher = bb.fetch2.Fetch(recipe.getVar("SRC_URI").split(), recipe)
    fetcher.download()
    fetcher.unpack(recipe.getVar("WORKDIR"))
    recipes[recipe.getVar("PN")] = {name: recipe.getVar(name) for name in sys.argv[1:]}
print(json.dumps(recipes))
"""


@pytest.fixture(scope="module")
def parse(tmp_path_factory, output, git_url):
    """Gives some variables of each recipe, under a core layer of one series."""
    clone = tmp_path_factory.mktemp("clone")
    output("git", "clone", "--quiet", git_url, clone)

    def run(series, *variables):
        top = tmp_path_factory.mktemp(series)
        files = {
            "conf/bblayers.conf": f'BBLAYERS = "{top}/core {clone}/packaging/meta-fpgaecc"\n',
            "core/conf/layer.conf": f'LAYERSERIES_CORENAMES = "{series}"{CORE}',
            "core/conf/bitbake.conf": CONFIGURATION,
            **{f"core/classes/{name}.bbclass": "" for name in CLASSES},
        }
        for name, text in files.items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(text)
        printed = output(sys.executable, "-c", PARSE, *variables, cwd=top)
        return json.loads(printed.splitlines()[-1])

    return run


def test_the_recipes_parse_and_fetch_this_tree(parse):
    recipes = parse("scarthgap", "S", "LIC_FILES_CHKSUM", "EXTRA_OEMAKE", "PACKAGE_BEFORE_PN")
    for recipe in recipes.values():
        licence = (paths.ROOT / recipe["S"] / "LICENSE").read_bytes()
        checksum = hashlib.md5(licence, usedforsecurity=False).hexdigest()
        assert recipe["LIC_FILES_CHKSUM"] == f"file://LICENSE;md5={checksum}"
    module = re.search(r"M=(\S+)", recipes["fpgaecc-module"]["EXTRA_OEMAKE"])[1]
    assert (paths.ROOT / module / "Kbuild").is_file()
    installed = re.search(r'IMAGE_INSTALL:append = "(.*)"', MANUAL)[1].split()
    assert set(installed) <= {*recipes, *recipes["fpgaecc"]["PACKAGE_BEFORE_PN"].split()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("series", "accepted"), re.findall(r"^\| [^|]+ \| `(\w+)` \| (Yes|No)", MANUAL, re.M)
)
def test_the_layer_accepts_the_releases_that_the_manual_says(parse, series, accepted):
    if accepted == "Yes":
        assert parse(series).keys() == {"fpgaecc", "fpgaecc-module"}
    else:
        with pytest.raises(AssertionError, match="not compatible with the core layer"):
            parse(series)
