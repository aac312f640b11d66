# SPDX-License-Identifier: GPL-2.0-or-later
"""The default packages, with apt, in a real Debian that has its own qemu-user."""

import os
import re
import shutil

import pytest
from harness import ARM64, ROOT
from ship.support import succeed

pytestmark = pytest.mark.long

RELEASE = "8e8baac"
VERSION = (ROOT / "VERSION").read_text().strip()
WANTED = "qemu-lid", "qemu-lid-glibc", "qemu-lid-zlib"
CALLS_ZLIB = "qemu-lid-x86_64 -report /dev/fd/3 /usr/bin/dpkg-deb --version 3>&1 | cat"


@pytest.fixture(scope="module")
def debs(tmp_path_factory):
    """Return a function that builds an architecture's packages, which runs lintian."""
    directory = tmp_path_factory.mktemp("debs")

    def build(architecture):
        if not (directory / architecture).exists():
            succeed(ROOT / "scripts/build-debs", "--output", directory / architecture, architecture)
        return directory / architecture
    return build


@pytest.mark.parametrize("architecture", ["amd64", "arm64"])
def test_every_program_is_hardened(debs, tmp_path, architecture):
    arm64_guest = ["qemu-lid-aarch64", "qemu-lid-aarch64-static"] * (architecture == "amd64")
    for package in "qemu-lid", "qemu-lid-dev", *arm64_guest[:1]:
        succeed("dpkg-deb", "--extract",
                debs(architecture) / f"{package}_{VERSION}_{architecture}.deb", tmp_path)
    programs = sorted((tmp_path / "usr/bin").iterdir())
    assert [path.name for path in programs] == [
        "lidc", "qemu-lid", *arm64_guest, "qemu-lid-i386", "qemu-lid-x86_64",
        "qemu-lid-x86_64-static"]
    for program in programs:
        facts = succeed("readelf", "--wide", "--segments", "--dynamic", "--dyn-syms", program)
        wanted = ["GNU_RELRO", r"GNU_STACK .* RW ", r"Flags: NOW PIE"]
        if not program.name.endswith("-static"):
            wanted += ["__stack_chk_fail", r"__\w+printf_chk"]
        assert [pattern for pattern in wanted if not re.search(pattern, facts)] == [], program


def released_packages(directory, with_its_programs):
    source = directory / "source"
    source.mkdir()
    succeed("bash", "-o", "pipefail", "-c", 'git archive "$0" | tar -x -C "$1"', RELEASE, source,
            cwd=ROOT)
    if not with_its_programs:
        # Its recipe then packages today's programs, less the files that it does not know.
        (source / "scripts/install").write_text(f"""#!/bin/sh -e
            '{ROOT}/scripts/install' "$@"
            cp '{source}/packaging/qemu-lid.conf' "$4/etc/"
            rm -r "$4/usr/lib/qemu-lid/tools" "$4"/usr/bin/*i386 "$4"/usr/share/man/man1/*i386.1
            find "$4" -name '*qemu-*aarch64*' -delete
            rmdir "$4/usr/lib/binfmt.d"
            cd "$4/usr/share/qemu-lid/libs"
            find . -type f | while read -r file; do
                [ -e "{source}/libs/${{file%c}}" ] || rm "$file"
            done
            find . -type d -empty -delete
            echo usr/lib/qemu-lid >>'{source}'/not-installed
            cat '{source}'/not-installed >>"$4/../source/debian/not-installed"
        """)
    succeed(source / "scripts/build-debs", "--no-lintian", "--output", directory, "amd64",
            env={} if not with_its_programs else {"LID_BUILD": None})
    return directory


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a real chroot")
@pytest.mark.parametrize("with_its_programs", [False, True], ids=["recipe", "rebuilt"])
def test_install_upgrade_and_removal_beside_qemu_user(debs, tmp_path, with_its_programs):
    root = tmp_path / "root"
    mirror = succeed(ROOT / "scripts/debian-mirror").strip()
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    expiry = succeed("apt-config", "dump", "--no-empty", "Acquire::Check-Valid-Until").strip()
    succeed("unshare", "--mount", "mmdebstrap", "--quiet", "--variant=apt",
            "--include=qemu-user,libsqlite3-0", '--aptopt=APT::Sandbox::User "root"',
            *[f"--aptopt={expiry}"] * bool(expiry), "bookworm", root,
            f"deb [signed-by={keyring}] {mirror} bookworm main")
    (tmp_path / "old").mkdir()
    for name, directory in ("old", released_packages(tmp_path / "old", with_its_programs)), (
            "new", debs("amd64")):
        (root / name).mkdir()
        for path in directory.glob("*.deb"):
            shutil.copy(path, root / name / f"{path.name.split('_')[0]}.deb")

    def inside(script):
        return succeed("unshare", "--mount", "--pid", "--fork", f"--mount-proc={root}/proc",
                       "chroot", root, "env", "-i", "PATH=/usr/sbin:/usr/bin", "bash", "-euo",
                       "pipefail", "-c", script)

    def apt(*words):
        inside("apt-get --yes --no-install-recommends " + " ".join(words))
        assert inside("dpkg --audit; dpkg --verify qemu-user; qemu-x86_64 /bin/echo ok") == "ok\n"

    def files():
        return set(inside("find /etc /opt /usr /var/cache /var/lib -not -path '/var/*/dpkg/*' "
                          "-not -path '/var/*/apt/*' -not -path '/var/*/ldconfig/*'").splitlines())

    before = files()
    apt("install", *(f"/old/{name}.deb" for name in WANTED))
    assert inside("dpkg-query -W -f '${Version}' qemu-lid") == "0.1.0"
    inside("qemu-lid cache warm --system -- dpkg-deb --version")

    apt("install", *(f"/new/{name}.deb" for name in WANTED))
    assert inside("dpkg --verify qemu-lid; dpkg-query -W -f '${Version}' qemu-lid") == VERSION
    assert '"libz.so.1", "mode": "native"' in inside(CALLS_ZLIB)
    assert "qemu-lid" not in inside("qemu-x86_64 --version")
    assert "/etc/cdi" not in files()

    # The bundle follows a new LID, and a change in one of the host's libraries.
    bundle = root / "var/lib/qemu-lid/bundle"
    inside("qemu-lid containers install")
    assert not (bundle / "lib/libsqlite3.so.0").exists()
    apt("install", "/new/qemu-lid-sqlite.deb")
    inside("""mkdir -p /tmp/update/DEBIAN; cd /tmp/update
              dpkg --status libsqlite3-0 | sed '/^Status/d; s/^Version.*/&+1/' >DEBIAN/control
              cp --parents -P /usr/lib/*/libsqlite3.so.0* .
              echo changed >>$(echo usr/lib/*/libsqlite3.so.0)
              dpkg-deb --build . ../update.deb""")
    assert not (bundle / "lib/libsqlite3.so.0").read_bytes().endswith(b"changed\n")
    apt("install", "/tmp/update.deb")
    assert (bundle / "lib/libsqlite3.so.0").read_bytes().endswith(b"changed\n")

    # The bundle follows the other guest too, and its packages are translated as they arrive.
    apt("install", "/new/qemu-lid-aarch64.deb", "/new/qemu-lid-precompile.deb")
    assert (bundle / "libexec/qemu-lid-aarch64").exists()
    (root / "tmp/arm/usr/bin").mkdir(parents=True)
    shutil.copy(ARM64.system("/usr/bin/true"), root / "tmp/arm/usr/bin/arm-true")
    assert "1 files compiled" in inside("""cd /tmp; mkdir arm/DEBIAN
        printf '%s\\n' 'Package: arm' 'Version: 1' 'Architecture: arm64' 'Maintainer: nobody' \\
            'Description: none' >arm/DEBIAN/control
        dpkg-deb --build arm; dpkg --add-architecture arm64; dpkg --install arm.deb""")
    apt("purge", "arm:arm64", "qemu-lid-aarch64", "qemu-lid-precompile")
    assert not (bundle / "libexec/qemu-lid-aarch64").exists()

    apt("remove", "'^qemu-lid'")
    assert files() - before == {
        "/etc/qemu-lid.conf", "/var/cache/qemu-lid", "/var/lib/qemu-lid", "/var/lib/qemu-lid/lock",
        "/etc/cdi", "/etc/cdi/qemu-lid-removed.json",
        *(f"/var/lib/qemu-lid/bundle{name}" for name in ("", "/cache", "/own"))}
    apt("purge", "qemu-lid")
    assert files() - before == {"/etc/cdi"}

    apt("install", *(f"/new/{name}.deb" for name in WANTED))
    assert '"libz.so.1", "mode": "native"' in inside(CALLS_ZLIB)
