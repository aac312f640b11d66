# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid fetch, from repositories that the tests make, and the store that it fills."""

import hashlib
import io
import json
import os
import shlex
import shutil
import tarfile
import zipfile

import pytest
from builds.support import from_text, linked_to, shared
from harness import BUILD, run
from passthrough.building import reason

TOOL = BUILD / "qemu-lid"
SONAME = "libfar.so.1"
DEBIAN = {"x86_64": "amd64", "aarch64": "arm64"}
CONDA = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}
LID = f'library "{SONAME}" [stateful, package("libfar1")]; const si8 *far_name(); si32 far_count();'
MAIN = "const char *far_name(void); int main(void) { puts(far_name()); }"
# The guest's says "guest". The fetched one says what the library that it needs does.
GUEST = 'const char *far_name(void) { return "guest"; } int far_count(void) { return VERSION; }'
NEAR = "const char *near_name(void) { return NAME; }"
FAR = """const char *near_name(void); const char *far_name(void) { return near_name(); }
         int far_count(void) { static int count; return ++count; }"""


class World:
    """Packages for the emulator's host, and guests that have the same ones installed."""

    def __init__(self, emulator):
        self.emulator, self.top = emulator, emulator.scratch
        (self.top / "far.lid").write_text(LID)
        self.env = {"QEMU_LID": self.top / "far.lid", "XDG_DATA_HOME": None}
        self.store = self.top / ".local/share/qemu-lid/native"

    def native(self, far, near, version, source=FAR, flags=()):
        compiler = self.emulator.host_compiler
        shared(near, NEAR, f'-DNAME="native {version}"', compiler=compiler)
        shared(far, source, near, *flags, compiler=compiler)

    def guest(self, library, version):
        shared(library, GUEST, f"-DVERSION={version}")
        return from_text(library.parent / "main", MAIN, *linked_to(library))

    def debs(self, version, **options):
        arch, archive = DEBIAN[self.emulator.host], self.top / "archive"
        archive.mkdir(exist_ok=True)
        far, near = (self.top / f"{name}-{version}" for name in ("libfar1", "libnear1"))
        self.native(far / "usr/lib" / SONAME, near / "usr/lib/libnear.so.1", version, **options)
        for tree, depends in (far, "libc6, libnear1 (>= 1)"), (near, "libc6"):
            (tree / "DEBIAN").mkdir()
            (tree / "DEBIAN/control").write_text(
                f"Package: {tree.name.split('-')[0]}\nVersion: {version}-1+b2\n"
                f"Architecture: {arch}\nDepends: {depends}\nMaintainer: a\nDescription: a\n")
            assert run(["dpkg-deb", "--build", tree, archive]).status == 0
        (archive / "Packages").write_text(run(["dpkg-scanpackages", "-m", "."], cwd=archive).stdout)

    def root(self, version):
        root = self.top / f"root {version}"
        for directory in "var/lib/dpkg/info", "etc/apt":
            (root / directory).mkdir(parents=True)
        (root / "etc/apt/sources.list").write_text(
            f"deb [arch=amd64 trusted=yes] file:{self.top}/archive ./\n")
        (root / "var/lib/dpkg/status").write_text("".join(
            f"Package: {name}\nArchitecture: amd64\nVersion: {version}-1\n\n"
            for name in ("libfar1", "libnear1")))
        (root / "var/lib/dpkg/info/libfar1:amd64.list").write_text(f"/usr/lib\n/usr/lib/{SONAME}\n")
        return root, self.guest(root / "usr/lib" / SONAME, version)

    def fetch(self, *arguments, env=None, status=0):
        result = self.emulator.direct(TOOL, "fetch", "--json", "--host", self.emulator.host,
                                      *arguments, env=self.env | (env or {}))
        assert result.status == status, result.stdout + result.stderr
        return json.loads(result.stdout)["libraries"]

    def run(self, *arguments, env=None):
        return self.emulator.run(*arguments, env=self.env | (env or {}))


@pytest.fixture
def world(emulator):
    return World(emulator)


def test_roots_get_their_own_versions_side_by_side(world):
    for version in 1, 2, 3:
        world.debs(version)
    (first, one), (second, two) = world.root(1), world.root(2)
    assert world.run(one).stdout == "guest\n"
    assert [each["status"] for each in world.fetch("--dry-run", first)] == ["planned"]
    assert not world.store.exists()

    assert world.fetch(first, two) == [
        {"soname": SONAME, "path": f"{root}/usr/lib/{SONAME}", "status": "fetched", "source": "apt",
         "package": "libfar1", "version": version}
        for root, version in ((first, "1-1"), (second, "2-1"))]
    shutil.rmtree(world.top / "archive")
    assert [each["status"] for each in world.fetch(first, second)] == ["present"] * 2
    for program, expected in (one, "native 1\n"), (two, "native 2\n"):
        result = world.run(program)
        assert result.outcome == (0, expected, "") and result.native(SONAME) == 1

    both = from_text(world.top / "both", """#include <dlfcn.h>
        int main(int n, char **paths) {
            while (*++paths) {
                void *library = dlopen(*paths, RTLD_NOW);
                const char *(*name)(void) = dlsym(library, "far_name");
                int (*count)(void) = dlsym(library, "far_count");
                printf("%s: %d. ", name(), count());
            }
        }""")
    assert world.run(both, one.with_name(SONAME), two.with_name(SONAME)).stdout == (
        "native 1: 1. native 2: 1. ")
    # A child keeps the store, whatever its home.
    assert world.run("/usr/bin/env", "-i", one).stdout == "native 1\n"


def test_store_of_ones_own_choice_and_its_trust(world):
    world.debs(1)
    root, program = world.root(1)
    store = world.top / "my store"
    world.fetch("--into", store, root)
    assert world.run(program).stdout == "guest\n"
    assert world.run("-lid-libs", store, program).stdout == "native 1\n"
    env = {"QEMU_LID_LIBS": store}
    assert world.run(program, env=env).stdout == "native 1\n"

    near = next(store.glob("*/libnear*/libnear*"))
    for path in store, near.parent, near, next(store.glob("*/index/*")):
        mode = path.stat().st_mode
        path.chmod(mode | 0o020)
        assert f"{path}: others can write" in reason(world.run(program, env=env), SONAME)
        path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(near, 1000, 0)
        assert "another user owns it" in reason(world.run(program, env=env), SONAME)
    near.unlink()
    assert world.fetch("--into", store, root)[0]["status"] == "fetched"
    assert world.run(program, env=env).stdout == "native 1\n"


def test_failure_says_why_and_leaves_nothing(world):
    world.debs(2)
    root, _ = world.root(1)
    stray = world.guest(world.top / "stray" / SONAME, 5)
    missing, unowned = world.fetch(root, stray, status=1)
    assert "no libfar1 1-1" in missing["reason"] and "only 2-1+b2" in missing["reason"]
    assert "no package" in unowned["reason"]
    shutil.rmtree(world.top / "archive")
    assert "archive" in world.fetch(root, status=1)[0]["reason"]
    assert not world.store.exists()


def test_library_that_needs_a_newer_glibc(world):
    (world.top / "map").write_text("GLIBC_2.99 { __isoc23_strtol; strlcpy; };")
    libc = shared(world.top / "newer/libc.so.6", "void __isoc23_strtol() { } void strlcpy() { }",
                  "-w", "-nostdlib", f"-Wl,--version-script={world.top}/map",
                  compiler=world.emulator.host_compiler)
    world.debs(1, flags=["-nostdlib", libc], source="""
        long __isoc23_strtol(const char *, char **, int);
        unsigned long strlcpy(char *, const char *, unsigned long);
        int far_count(void) { return 0; }
        const char *far_name(void) {
            static char text[16];
            char *end;
            strlcpy(text, "abcdefgh", -__isoc23_strtol(" -0b0011!", &end, 0));
            strlcpy(text + 2, end, __isoc23_strtol("0x8", 0, 0));
            return text;
        }""")
    root, program = world.root(1)
    world.fetch(root)
    assert world.run(program).outcome == (0, "ab!\n", "")


def test_wheel_of_an_activated_environment(world):
    host, tree = world.emulator.host, world.top / "wheel"
    world.native(tree / "far.libs/libfar-0123abcd.so.1.0", tree / "far.libs/libnear-aaaaaaaa.so", 7)
    site = world.top / "venv/lib/python3.11/site-packages"
    program = world.guest(site / "far.libs/libfar-89abcdef.so.1.0", 7)
    for top, machine in (tree, host), (site, "x86_64"):
        (top / "far-7.0.dist-info").mkdir()
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: far\nVersion: 7.0\n",
            "WHEEL": f"Wheel-Version: 1.0\nTag: cp39-cp39-manylinux_2_28_{machine}\n",
            "RECORD": "".join(f"far.libs/{each.name},,\n" for each in top.glob("far.libs/*")),
        }.items():
            (top / "far-7.0.dist-info" / name).write_text(text)
    with zipfile.ZipFile(world.top / f"far-7.0-cp39-cp39-manylinux_2_28_{host}.whl", "w") as wheel:
        for path in tree.glob("*/*"):
            wheel.write(path, path.relative_to(tree))
    (world.top / "venv/bin").mkdir()
    for name in "python3", "pip", "pip3", "patchelf":
        (world.top / "venv/bin" / name).write_text("#!/bin/sh\nexit 1\n")
        (world.top / "venv/bin" / name).chmod(0o755)
    (library,) = world.fetch(world.top / "venv", env={
        "PATH": f"{world.top}/venv/bin:/usr/bin", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": world.top})
    assert (library["source"], library["package"], library["version"]) == ("pip", "far", "7.0")
    assert world.run(program).outcome == (0, "native 7\n", "")


def conda_package(channel, subdir, record, file):
    record = {"build_number": 0, "depends": [], "subdir": subdir} | record
    path = channel / subdir / "{name}-{version}-{build}.tar.bz2".format(**record)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:bz2") as archive:
        archive.add(file, f"lib/{file.name}")
        for name, text in ("index.json", json.dumps(record)), ("files", f"lib/{file.name}\n"):
            member = tarfile.TarInfo(f"info/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    data = path.read_bytes()
    return {path.name: record | {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}}


@pytest.mark.skipif(not any(map(shutil.which, ["micromamba", "mamba", "conda"])),
                    reason="Debian has no package of conda or micromamba")
def test_conda_environment(world):
    channel, subdir, packages = world.top / "channel", CONDA[world.emulator.host], {}
    for version, flavour in (4, "threads_"), (4, "serial_"), (5, "threads_"):
        far, near = (world.top / f"{flavour}{version}" / name for name in (SONAME, "libnear.so.1"))
        world.native(far, near, f"{flavour}{version}")
        build = {"version": f"{version}.0", "build": f"{flavour}h1234567_0"}
        needs = ["libnear {version} {build}".format(**build)]
        packages |= conda_package(channel, subdir, build | {"name": "libnear"}, near)
        packages |= conda_package(channel, subdir, build | {"name": "libfar", "depends": needs},
                                  far)
    (channel / "noarch").mkdir()
    for directory, listed in (subdir, packages), ("noarch", {}):
        (channel / directory / "repodata.json").write_text(
            json.dumps({"info": {"subdir": directory}, "packages": listed}))
    prefix = world.top / "env"
    program = world.guest(prefix / "lib" / SONAME, 4)
    (prefix / "conda-meta").mkdir()
    (prefix / "conda-meta/libfar.json").write_text(json.dumps({
        "name": "libfar", "version": "4.0", "build": "serial_habcdef0_0", "channel": "channel",
        "url": f"file://{channel}/linux-64/libfar.conda", "files": [f"lib/{SONAME}"]}))
    (library,) = world.fetch(prefix, env={"MAMBA_ROOT_PREFIX": world.top / "mamba"})
    assert library["source"] == "conda"
    assert world.run(program).outcome == (0, "native serial_4\n", "")


def test_following_explains_advice_to_fetch(world, tool):
    world.debs(1)
    _, program = world.root(1)
    env = {"QEMU_LID": world.env["QEMU_LID"]}
    ending = tool("explain", program, env=env).stdout.partition("What to do")[2]
    assert "install on the host: libfar1" in ending
    command = shlex.split(ending.partition("run: ")[2].splitlines()[0])
    assert command[:2] == ["qemu-lid", "fetch"]
    assert tool(*command[1:], env=env).status == 0
    assert world.run(program).native(SONAME) == 1
    assert f"native    {SONAME}" in tool("explain", program, env=env).stdout


@pytest.mark.parametrize("emulator", ["x86_64"], indirect=True)
def test_bundle_carries_a_store(world):
    world.debs(1)
    root, program = world.root(1)
    world.fetch("--into", "store", root)
    made = world.emulator.direct(TOOL, "bundle", "--libs", "store", "bundle", env=world.env)
    assert made.status == 0, made.stderr
    shutil.rmtree(world.top / "store")
    assert world.emulator.direct(world.top / "bundle/bin/qemu-x86_64", "-tb-cache", "off",
                                 program).outcome == (0, "native 1\n", "")


@pytest.mark.parametrize("arguments, status, words", [
    ([], 2, "name a program"),
    (["--host", "vax", "/bin/true"], 2, "no such host: 'vax'"),
    (["absent"], 1, "absent: no such file"),
    (["/etc/passwd"], 1, "not a directory, nor an x86-64 or arm64 program"),
    (["--into", "/tmp", "/bin/true"], 1, "writable by nobody else"),
])
def test_mistakes(tmp_path, arguments, status, words):
    result = run([TOOL, "fetch", *arguments], cwd=tmp_path, env={"HOME": tmp_path})
    assert result.status == status and words in result.stderr
