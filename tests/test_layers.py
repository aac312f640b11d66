# SPDX-License-Identifier: GPL-2.0-or-later
"""The rules of docs/architecture.md on what may depend on what."""

import re

import pytest
from harness import ROOT

QEMU_AWARE = "linux-user", "target/i386", "tcg"


def sources(*directories):
    found = [path for directory in directories for path in (ROOT / directory).rglob("*")
             if path.suffix in (".c", ".h", ".inc", ".S", ".y", ".l")]
    assert found
    return found


def includes(path):
    return re.findall(r'^#\s*include "([^"]+)"', path.read_text(), re.MULTILINE)


def is_ours(path, name):
    generated = name.endswith("parser.h")
    return generated or (ROOT / name).exists() or (path.parent / name).exists()


def test_only_the_glue_includes_qemu():
    assert [(path, name) for path in sources("lid", "lidc", "tools") for name in includes(path)
            if not is_ours(path, name)] == []


@pytest.mark.parametrize(("layer", "forbidden"), [
    ("lid", QEMU_AWARE + ("tools",)),
    ("lidc", QEMU_AWARE + ("tools",)),
    ("tcg", ("lid", "lidc", "tools")),
])
def test_layers_do_not_know_each_other(layer, forbidden):
    prefixes = tuple(directory + "/" for directory in forbidden)
    assert [(path, name) for path in sources(layer) for name in includes(path)
            if name.startswith(prefixes)] == []


def test_front_end_needs_no_libclang():
    assert [path for path in sources("lidc")
            if "clang-c/" in path.read_text() and path.parent.name != "import"] == []


def test_no_code_names_a_library():
    names = re.compile(r"sqlite|openssl|libcrypto|libssl|lzma|zstd|bzip2|libz\b|blas|lapack", re.I)
    prose = re.compile(r"/\*.*?\*/|such as [^;]*", re.DOTALL)
    assert [path for path in sources("lid", "lidc", *QEMU_AWARE)
            if names.search(prose.sub("", path.read_text()))] == []


def test_every_patch_is_in_the_series_and_says_what_it_is_for():
    patches = ROOT / "qemu/patches"
    series = [line for line in (patches / "series").read_text().splitlines()
              if line and not line.startswith("#")]
    assert sorted(series) == sorted(path.name for path in patches.glob("*.patch"))
    for name in series:
        text = (patches / name).read_text()
        assert text.startswith("Subject: ") and "\n--- a/" in text, name
        assert "--- /dev/null" not in text, name
