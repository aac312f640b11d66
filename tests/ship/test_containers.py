# SPDX-License-Identifier: GPL-2.0-or-later
"""The host bundle and the static build, in a root that holds only x86-64 files."""

import fcntl
import json
import re

import pytest
from harness import BUILD, ROOT, run

QUERY = "sqlite3 :memory: 'select 6 * 7'"


@pytest.fixture(scope="session")
def debian_root():
    root = BUILD / "root-x86_64"
    with open(BUILD / "root-x86_64.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        result = run([ROOT / "scripts/sysroot", root, "bookworm", "amd64", "dash", "sqlite3"])
    assert result.status == 0, result.stderr
    assert not list(root.glob("usr/lib/*/libglib*"))
    return root


def entering(namespace, host, debian_root):
    """Return the lines that prepare ./root, and make the host's programs runnable."""
    lines = f"""
        mkdir root
        cp -a {debian_root}/{{bin,lib,lib64,usr}} root/
        mkdir root/{{dev,opt,proc,tmp}}
        mount --rbind /dev root/dev
        read_only() {{ mkdir -p "$2"; mount --bind "$1" "$2"; mount -o remount,bind,ro "$2"; }}
    """
    if host == "aarch64":
        # The outer emulator stands in for the Arm CPU, and is itself a dynamic x86-64 program.
        needed = re.findall(r"=> (\S+)", run(["ldd", BUILD / "outer/qemu-aarch64"]).stdout)
        lines += f"cp -n {' '.join(needed)} root/usr/lib/\n" + namespace.run_aarch64()
    return lines


def reports(result, scratch):
    assert (result.status, result.stderr) == (0, ""), result.stdout
    result.reports = [json.loads(line) for line in (scratch / "root/tmp/report").open()]
    return result


def test_bundle(emulator, namespace, install, debian_root, tmp_path):
    result = namespace.run(entering(namespace, emulator.host, debian_root) + f"""
        QEMU_LID=sqlite,zlib {install(emulator.host)}/bin/qemu-lid bundle made
        mv made moved
        read_only moved root/some/where
        mount --rbind /proc root/proc
        chroot root /some/where/bin/qemu-x86_64 -tb-cache off -report /tmp/report \\
            /bin/dash -c "{QUERY}"
    """)
    assert reports(result, tmp_path).stdout == "42\n"
    assert result.native("libsqlite3.so.0") > 0


def test_bundle_brings_a_librarys_modules(emulator, namespace, install, debian_root, tmp_path):
    digest = "openssl dgst -provider legacy -md4 /dev/null"
    result = namespace.run(entering(namespace, emulator.host, debian_root) + f"""
        QEMU_LID=openssl {install(emulator.host)}/bin/qemu-lid bundle root/opt/bundle
        cp /usr/bin/openssl /usr/lib/x86_64-linux-gnu/lib{{crypto,ssl}}.so.3 root/tmp/
        cp -r /usr/lib/x86_64-linux-gnu/ossl-modules root/usr/lib/x86_64-linux-gnu/
        chroot root /opt/bundle/bin/qemu-x86_64 -tb-cache off -report /tmp/report \\
            -E LD_LIBRARY_PATH=/tmp /tmp/{digest}
    """)
    assert reports(result, tmp_path).stdout == run(digest.split()).stdout != ""
    assert result.native("libcrypto.so.3") > 0


def test_static_build_says_why_and_uses_the_cache(emulator, namespace, install, debian_root,
                                                  tmp_path):
    prefix = install(emulator.host)
    result = namespace.run(entering(namespace, emulator.host, debian_root) + f"""
        cp {prefix}/bin/qemu-x86_64-static root/opt/
        mount --rbind /proc root/proc
        for report in /dev/null /tmp/report; do
            chroot root /opt/qemu-x86_64-static -tb-cache /tmp/cache -report $report \\
                /bin/dash -c "{QUERY}"
            {BUILD}/qemu-lid cache stats --dir root/tmp/cache >/dev/null
        done
    """)
    assert reports(result, tmp_path).stdout == "42\n42\n"
    [library] = result.libraries("libsqlite3.so.0")
    assert library["mode"] == "emulated" and "static build" in library["reason"]
    assert result.blocks("from_cache") > 0


@pytest.mark.parametrize("proc", ["mount --rbind /proc root/proc", ""], ids=["proc", "no-proc"])
def test_binfmt_serves_roots_with_and_without_a_bundle(namespace, install, debian_root, tmp_path,
                                                       proc):
    result = namespace.run(entering(namespace, "x86_64", debian_root) + f"""
        cp -a {install("x86_64")} prefix
        cp /usr/sbin/chroot /usr/bin/mount /usr/bin/mkdir prefix/bin
        QEMU_LID=sqlite prefix/bin/qemu-lid bundle bundle
        {namespace.exempt("bundle/lib/ld.so", "prefix/bin/qemu-lid-x86_64-static",
                          "prefix/bin/chroot", "prefix/bin/mount", "prefix/bin/mkdir")}
        {proc}
        PATH=$PWD/prefix/bin:$PATH; hash -r
        qemu-lid binfmt install --mount {namespace.binfmt}
        export QEMU_REPORT=/tmp/report QEMU_TB_CACHE=off
        chroot root /bin/dash -c "{QUERY}"
        read_only bundle root/opt/qemu-lid
        chroot root /bin/dash -c "{QUERY}"
    """)
    assert reports(result, tmp_path).stdout == "42\n42\n"
    assert [library["mode"] for library in result.libraries("libsqlite3.so.0")] == [
        "emulated", "native"]


def test_bundle_keeps_what_is_in_its_way(x86, tmp_path):
    (tmp_path / "precious").write_text("data")
    result = x86.direct(BUILD / "qemu-lid", "bundle", tmp_path)
    assert result.status == 1 and "is not empty" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["precious"]
