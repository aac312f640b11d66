# SPDX-License-Identifier: GPL-2.0-or-later
"""Installed trees and Debian packages."""

import shutil

import pytest
from harness import ARM64, BUILD, ROOT
from ship.support import succeed

VERSION = (ROOT / "VERSION").read_text().strip()


def files_in(directory):
    return sorted(str(path.relative_to(directory)) for path in directory.rglob("*")
                  if not path.is_dir())


def runs_sqlite_natively(x86, *emulator):
    result = x86.reported(*emulator, "/bin/sh", "-c", "sqlite3 :memory: 'select 1'")
    return result.stdout == "1\n" and result.native("libsqlite3.so.0") > 0


def test_a_moved_tree_needs_no_checkout(install, namespace, tmp_path):
    shutil.copytree(install("x86_64"), tmp_path / "moved tree", symlinks=True)
    (tmp_path / "mine.lid").write_text('include "zlib.lid";\n')
    result = namespace.run(f"""
        mount -t tmpfs hidden {ROOT}
        PATH="$PWD/moved tree/bin:$PATH"
        qemu-x86_64 -lid-strict -lid sqlite -tb-cache off /usr/bin/sqlite3 :memory: 'select 1'
        lidc mine.lid
        qemu-lid explain sqlite3 | grep libsqlite3
    """)
    assert result.outcome == (0, "1\n  native    libsqlite3.so.0\n", "")


def test_the_distributions_qemu_does_not_stand_in_for_a_missing_guest(install, x86, tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    (tmp_path / "lib").symlink_to(install("x86_64") / "lib")
    shutil.copy(install("x86_64") / "bin/qemu-lid", programs)
    (programs / "qemu-aarch64").symlink_to(BUILD / "outer/qemu-aarch64")
    result = x86.direct(programs / "qemu-lid", "explain", ARM64.system("/bin/true"))
    assert result.status == 1
    assert f"need {programs}/qemu-lid-aarch64, which is not installed" in result.stderr


def test_one_command_runs_an_arm64_program():
    assert succeed(ROOT / "scripts/run", "--arm64", "-tb-cache", "off", "/bin/sh", "-c",
                   "uname -m") == "aarch64\n"


def test_versions(install):
    programs = install("x86_64") / "bin"
    for name in "qemu-x86_64", "qemu-x86_64-static", "qemu-aarch64-static", "qemu-lid", "lidc":
        assert VERSION in succeed(programs / name, "--version")
    assert succeed(programs / "qemu-x86_64", "-version").startswith("qemu-x86_64 version 10.0")


def test_pkg_config_names_the_lid_directory(install):
    prefix = install("x86_64")
    directory = succeed("pkg-config", "--variable=liddir", "qemu-lid",
                        env={"PKG_CONFIG_PATH": prefix / "share/pkgconfig"}).strip()
    assert directory == f"{prefix}/share/qemu-lid/libs"
    assert (prefix / "share/qemu-lid/libs/sqlite.lidc").exists()


def test_each_host_gets_the_binfmt_file_of_the_other_guest(install):
    assert files_in(install("x86_64") / "lib/binfmt.d") == ["zz-qemu-lid-aarch64.conf"]
    assert files_in(install("aarch64") / "lib/binfmt.d") == ["zz-qemu-lid.conf"]


def test_installing_again_keeps_the_config(tmp_path):
    config = tmp_path / "etc/qemu-lid.conf"
    config.parent.mkdir()
    config.write_text("lid = none\n")
    succeed(ROOT / "scripts/install", "--prefix=/usr", "--destdir", tmp_path)
    assert config.read_text() == "lid = none\n"
    assert "prefix=/usr\n" in (tmp_path / "usr/share/pkgconfig/qemu-lid.pc").read_text()


def test_meson_install(install, x86, tmp_path):
    succeed("meson", "install", "-C", BUILD, "--no-rebuild", env={"DESTDIR": tmp_path / "stage"})
    assert files_in(tmp_path / "stage/usr/local") == files_in(install("x86_64"))
    assert runs_sqlite_natively(x86, tmp_path / "stage/usr/local/bin/qemu-x86_64")


@pytest.mark.parametrize(("line", "expected"), [
    ("qemu-lid ex", "explain"),
    ("qemu-lid binfmt re", "remove"),
    ("qemu-lid containers up", "update"),
    ("qemu-lid cache co", "compile"),
    ("qemu-lid profile --j", "--json"),
    ("qemu-x86_64 -lid-s", "-lid-strict"),
    ("qemu-x86_64 -lid sq", "sqlite"),
    ("qemu-aarch64 -lid-s", "-lid-strict"),
    ("qemu-lid binfmt install --guest a", "aarch64"),
    ("lidc check --ag", "--against"),
])
def test_completion(install, line, expected):
    prefix, command = install("x86_64"), line.split()[0]
    script = f"""
        PATH={prefix}/bin:$PATH
        . {prefix}/share/bash-completion/completions/{command}
        COMP_WORDS=({line}) COMP_CWORD={len(line.split()) - 1}
        $(complete -p {command} | grep -o '_qemu_lid_[a-z]*')
        echo "${{COMPREPLY[@]}}"
    """
    assert succeed("bash", "-c", script) == expected + "\n"


def check_packages(x86, directory, architecture):
    """Install the packages into an empty root, use them and purge them."""
    packages = sorted(directory.glob(f"*_{architecture}.deb"))
    root = x86.scratch / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={root}", "--log=/dev/null", "--force-script-chrootless",
            "--force-not-root", "--force-depends", "--force-architecture", "--force-bad-path"]
    succeed(*dpkg, "--install", *packages)

    installed = files_in(root)
    assert {"usr/bin/qemu-lid-x86_64", "usr/bin/qemu-lid-i386"} <= set(installed)
    assert not [name for name in installed if "/qemu-x86_64" in name or "/qemu-aarch64" in name]
    assert ("usr/lib/binfmt.d/zz-qemu-lid.conf" in installed) == (architecture == "arm64")
    assert ("usr/lib/binfmt.d/zz-qemu-lid-aarch64.conf" in installed) == (architecture == "amd64")
    sqlite = directory / f"qemu-lid-sqlite_{VERSION}_{architecture}.deb"
    assert succeed("dpkg-deb", "--field", sqlite, "Depends") == "libsqlite3-0\n"
    if architecture == "amd64":
        assert runs_sqlite_natively(x86, root / "usr/bin/qemu-lid-x86_64")
        assert runs_sqlite_natively(x86, root / "usr/bin/qemu-lid-aarch64", "-L", ARM64.root)
        main = directory / f"qemu-lid_{VERSION}_amd64.deb"
        assert "qemu-lid-aarch64" not in succeed("dpkg-deb", "--contents", main)

    (root / "var/cache/qemu-lid").mkdir(parents=True)
    (root / "var/cache/qemu-lid/image").touch()
    succeed(*dpkg, "--purge", *(f"{path.name.split('_')[0]}:{architecture}" for path in packages))
    assert not [name for name in files_in(root) if not name.startswith("var/lib/dpkg/")]


@pytest.mark.parametrize("architecture", ["amd64", "arm64"])
def test_debian_packages(x86, tmp_path, architecture):
    succeed(ROOT / "scripts/build-debs", "--output", tmp_path / "debs", "--unhardened",
            "--no-lintian", architecture)
    check_packages(x86, tmp_path / "debs", architecture)


@pytest.mark.long
def test_debian_packages_from_scratch(x86, tmp_path):
    succeed(ROOT / "scripts/build-debs", "--output", tmp_path / "debs", "--from-scratch")
    check_packages(x86, tmp_path / "debs", "amd64")


@pytest.mark.long
def test_install_from_a_clone(x86, tmp_path):
    succeed("git", "clone", "--quiet", f"file://{ROOT}", tmp_path / "clone")
    succeed(tmp_path / "clone/scripts/install", "--prefix", tmp_path / "prefix")
    shutil.rmtree(tmp_path / "clone")
    assert runs_sqlite_natively(x86, tmp_path / "prefix/bin/qemu-x86_64")
