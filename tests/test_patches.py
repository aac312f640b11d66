# SPDX-License-Identifier: GPL-2.0-or-later
"""scripts/patches, in a copy of the scripts that is pinned to a tiny pretend QEMU."""

import re
import shutil

import pytest
from buildlib.source import source_digest
from harness import ROOT, run

LINES = [f"line {number}\n" for number in range(40)]


class Checkout:
    def __init__(self, directory):
        self.root = directory
        self.tree = directory / "build/qemu-src"
        self.file = self.tree / "tcg/tcg.c"
        shutil.copytree(ROOT / "scripts", directory / "scripts")
        (directory / "qemu/patches").mkdir(parents=True)
        (directory / "qemu/patches/series").write_text("")
        self.tarball = self.release("10.0.1", LINES)
        pin = (ROOT / "qemu/pin").read_text()
        pin = re.sub(r"(?m)^version = .*", "version = 10.0.1", pin)
        pin = re.sub(r"(?m)^source_sha256 = .*",
                     f"source_sha256 = {source_digest(directory / 'qemu-10.0.1')}", pin)
        (directory / "qemu/pin").write_text(pin)

    def release(self, version, lines):
        source = self.root / f"qemu-{version}"
        (source / "tcg").mkdir(parents=True)
        (source / "VERSION").write_text(version + "\n")
        (source / "tcg/tcg.c").write_text("".join(lines))
        assert run(["tar", "-cf", f"{source}.tar", source.name], cwd=self.root).status == 0
        return f"{source}.tar"

    def patches(self, *arguments, **env):
        return run([self.root / "scripts/patches", *arguments], env={
            "QEMU_LID_DOWNLOADS": self.root / "downloads", "QEMU_LID_TARBALL": self.tarball} | env)

    def change(self, old, new, patch=None):
        self.file.write_text(self.file.read_text().replace(old + "\n", new + "\n"))
        if patch:
            assert self.patches("export", patch, "-m", "why").outcome == (0, "", "")


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path)
    assert checkout.patches("apply").stdout == f"{checkout.tree}\n"
    checkout.change("line 5", "first", patch="one")
    checkout.change("line 30", "second", patch="two")
    return checkout


def test_edit_goes_into_an_earlier_patch(checkout):
    editor = "sed -i s/^first/amended/"
    assert checkout.patches("edit", "one", "tcg/tcg.c", VISUAL=editor).status == 0
    assert "+amended" in (checkout.root / "qemu/patches/one.patch").read_text()
    assert "amended" not in (checkout.root / "qemu/patches/two.patch").read_text()

    edited = checkout.file.read_text()
    shutil.rmtree(checkout.tree)
    checkout.patches("apply")
    assert checkout.file.read_text() == edited


def test_edits_survive_a_change_of_the_series(checkout):
    checkout.change("line 18", "unexported")
    (checkout.root / "qemu/patches/series").write_text("one.patch\n")
    assert checkout.patches("status").stdout == "tcg/tcg.c\n"
    assert "unexported" in checkout.file.read_text()
    assert "second" not in checkout.file.read_text()


def test_rebase(checkout):
    assert checkout.patches("rebase", checkout.release("10.1.0", ["new\n", *LINES])).status == 0
    assert "version = 10.1.0" in (checkout.root / "qemu/pin").read_text()
    lines = checkout.file.read_text().splitlines()
    assert (lines[0], lines[6], lines[31]) == ("new", "first", "second")


def test_rebase_names_a_conflict(checkout):
    lines = [line.replace("line 30", "upstream") for line in LINES]
    result = checkout.patches("rebase", checkout.release("10.1.0", lines))
    assert result.status == 1 and "two.patch: tcg/tcg.c" in result.stderr
    assert "upstream\n=======\nsecond" in checkout.file.read_text()


def test_source_must_match_the_pin(tmp_path):
    checkout = Checkout(tmp_path)
    result = checkout.patches("apply", QEMU_LID_TARBALL=checkout.release("10.0.2", LINES[1:]))
    assert result.status == 1 and "does not match the digest" in result.stderr
