# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules of docs/architecture.md on what may depend on what."""

import graphlib
import re
from collections import defaultdict

import pytest
from harness import ROOT, run

TOP_LEVEL = "lid", "lidc", "linux-user", "target", "tcg", "tools"
MOST_FILES = 20
PROSE = re.compile(r"/\*.*?\*/|such as [^;]*", re.DOTALL)


def sources(*directories):
    found = [path for directory in directories for path in (ROOT / directory).rglob("*")
             if path.suffix in (".c", ".h", ".inc", ".S", ".y", ".l")]
    assert found
    return found


def includes(path):
    return re.findall(r'^#\s*(?:include|define HELPER_H) "([^"]+)"', path.read_text(), re.MULTILINE)


def resolve(path, name):
    """Return our file that an include names, or None."""
    return next((place / name for place in (ROOT, path.parent) if (place / name).exists()), None)


def arrows(room_of):
    """Map each room to those that it includes."""
    graph = defaultdict(set)
    for path in sources(*TOP_LEVEL):
        for target in filter(None, (resolve(path, name) for name in includes(path))):
            rooms = room_of(path.relative_to(ROOT)), room_of(target.relative_to(ROOT))
            graph[rooms[0]] |= {rooms[1]} - {rooms[0]}
    return graph


@pytest.mark.parametrize("room_of", [lambda path: str(path.parent), lambda path: path.parts[0]],
                         ids=["folders", "top-level"])
def test_includes_point_one_way(room_of):
    graph = arrows(room_of)
    assert any(graph.values())
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail("these include each other: " + " <- ".join(error.args[1]))


def test_the_picture_lists_each_folder_after_those_that_it_includes():
    picture = (ROOT / "docs/architecture.md").read_text().split("```")[1]
    graph = arrows(lambda path: str(path.parent))
    drawn = list(dict.fromkeys(re.findall(r"^ *([a-z][\w/-]*)/  ", picture, re.MULTILINE)))
    assert sorted(drawn) == sorted({str(path.parent.relative_to(ROOT))
                                    for path in sources(*TOP_LEVEL)})
    assert [(room, used) for room in drawn for used in graph[room]
            if drawn.index(used) < drawn.index(room)] == []


def test_folders_are_small():
    folders = [path.parent for path in sources(*TOP_LEVEL)]
    assert [folder for folder in set(folders) if folders.count(folder) > MOST_FILES] == []


def test_only_the_glue_includes_qemu():
    assert [(path, name) for path in sources("lid", "lidc", "tools") for name in includes(path)
            if not resolve(path, name) and not name.endswith("parser.h")] == []


def test_front_end_needs_no_libclang():
    assert [path for path in sources("lidc")
            if "clang-c/" in path.read_text() and path.parent.name != "import"] == []


def naming(pattern, paths):
    return [str(path.relative_to(ROOT)) for path in paths
            if re.search(pattern, PROSE.sub("", path.read_text()), re.IGNORECASE)]


def test_no_code_names_a_library():
    libraries = r"sqlite|openssl|libcrypto|libssl|lzma|zstd|bzip2|libz\b|blas|lapack"
    assert naming(libraries, sources("lid", "lidc", "linux-user", "target", "tcg")) == []


def test_shared_code_names_no_guest():
    # The first two know both machines, as guest or host. Format 1 is defined by x86-64's ABI.
    known = {ROOT / name for name in ("lid/abi", "lid/host", "lid/format", "linux-user/x86_64",
                                      "linux-user/aarch64", "linux-user/guest/list.h",
                                      "linux-user/gates/abi")}
    shared = [path for path in sources("lid", "linux-user", "tools", "tcg/cache", "tcg/image",
                                       "tcg/store") if known.isdisjoint([path, *path.parents])]
    assert naming(r"x86|i386|amd64|\bR_E[A-Z]{2}\b", shared) == []


def test_every_patch_is_in_the_series_and_says_what_it_is_for():
    patches = ROOT / "qemu/patches"
    series = [line for line in (patches / "series").read_text().splitlines()
              if line and not line.startswith("#")]
    assert sorted(series) == sorted(path.name for path in patches.glob("*.patch"))
    for name in series:
        text = (patches / name).read_text()
        assert text.startswith("Subject: ") and "\n--- a/" in text, name
        assert "--- /dev/null" not in text, name


def test_the_list_of_qemus_internals_is_current():
    listing = run([ROOT / "scripts/patches", "internals"])
    assert listing.stdout == (ROOT / "qemu/internals.txt").read_text(), listing.stderr
