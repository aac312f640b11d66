# SPDX-License-Identifier: GPL-2.0-or-later
"""The host bundle and the static build, in a root that holds only a guest's files."""

import fcntl
import json
import re

import pytest
from harness import BUILD, ROOT, run

QUERY = "sqlite3 :memory: 'select 6 * 7'"


def debian_root(guest):
    root = BUILD / f"root-{guest.name}"
    with open(f"{root}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        result = run([ROOT / "scripts/sysroot", root, "bookworm",
                      "arm64" if guest.is_foreign else "amd64", "dash", "sqlite3"])
    assert result.status == 0, result.stderr
    assert not list(root.glob("usr/lib/*/libglib*"))
    return root


def entering(namespace, emulator):
    """Return the lines that prepare ./root, and make the host's programs runnable."""
    lines = f"""
        mkdir root
        cp -a {debian_root(emulator.guest)}/{{bin,lib*,usr}} root/
        mkdir root/{{dev,opt,proc,tmp}}
        mount --rbind /dev root/dev
        read_only() {{ mkdir -p "$2"; mount --bind "$1" "$2"; mount -o remount,bind,ro "$2"; }}
    """
    if emulator.host == "aarch64":
        # The outer emulator stands in for the Arm CPU, and is itself a dynamic x86-64 program.
        needed = re.findall(r"=> (\S+)", run(["ldd", BUILD / "outer/qemu-aarch64"]).stdout)
        lines += f"cp -n {' '.join(needed)} root/usr/lib/\n" + namespace.run_aarch64()
    return lines


def reports(result, scratch):
    assert (result.status, result.stderr) == (0, ""), result.stdout
    result.reports = [json.loads(line) for line in (scratch / "root/tmp/report").open()]
    return result


def test_bundle(any_emulator, namespace, install, tmp_path):
    emulator = any_emulator
    result = namespace.run(entering(namespace, emulator) + f"""
        QEMU_LID=sqlite,zlib {install(emulator.host)}/bin/qemu-lid bundle made
        mv made moved
        read_only moved root/some/where
        mount --rbind /proc root/proc
        chroot root /some/where/bin/qemu-{emulator.guest.name} -tb-cache off -report /tmp/report \\
            /bin/dash -c "{QUERY}"
    """)
    assert reports(result, tmp_path).stdout == "42\n"
    assert result.native("libsqlite3.so.0") > 0


def test_bundle_brings_a_librarys_modules(emulator, namespace, install, tmp_path):
    digest = "openssl dgst -provider legacy -md4 /dev/null"
    result = namespace.run(entering(namespace, emulator) + f"""
        QEMU_LID=openssl {install(emulator.host)}/bin/qemu-lid bundle root/opt/bundle
        cp /usr/bin/openssl /usr/lib/x86_64-linux-gnu/lib{{crypto,ssl}}.so.3 root/tmp/
        cp -r /usr/lib/x86_64-linux-gnu/ossl-modules root/usr/lib/x86_64-linux-gnu/
        chroot root /opt/bundle/bin/qemu-x86_64 -tb-cache off -report /tmp/report \\
            -E LD_LIBRARY_PATH=/tmp /tmp/{digest}
    """)
    assert reports(result, tmp_path).stdout == run(digest.split()).stdout != ""
    assert result.native("libcrypto.so.3") > 0


def test_static_build_says_why_and_uses_the_cache(any_emulator, namespace, install, tmp_path):
    emulator, static = any_emulator, f"qemu-{any_emulator.guest.name}-static"
    prefix = install(emulator.host)
    result = namespace.run(entering(namespace, emulator) + f"""
        cp {prefix}/bin/{static} root/opt/
        mount --rbind /proc root/proc
        for report in /dev/null /tmp/report; do
            chroot root /opt/{static} -tb-cache /tmp/cache -report $report \\
                /bin/dash -c "{QUERY}"
            {BUILD}/qemu-lid cache stats --dir root/tmp/cache >/dev/null
        done
    """)
    assert reports(result, tmp_path).stdout == "42\n42\n"
    [library] = result.libraries("libsqlite3.so.0")
    assert library["mode"] == "emulated" and "static build" in library["reason"]
    assert result.blocks("from_cache") > 0


@pytest.mark.parametrize("proc", ["mount --rbind /proc root/proc", ""], ids=["proc", "no-proc"])
def test_binfmt_serves_roots_with_and_without_a_bundle(local_emulator, namespace, install,
                                                       tmp_path, proc):
    guest = local_emulator.guest.name
    result = namespace.run(entering(namespace, local_emulator) + f"""
        cp -a {install("x86_64")} prefix
        cp /usr/sbin/chroot /usr/bin/mount /usr/bin/mkdir prefix/bin
        QEMU_LID=sqlite prefix/bin/qemu-lid bundle --guest {guest} bundle
        {namespace.exempt("bundle/lib/ld.so", "prefix/bin/qemu-lid-x86_64-static",
                          "prefix/bin/chroot", "prefix/bin/mount", "prefix/bin/mkdir")}
        {proc}
        PATH=$PWD/prefix/bin:$PATH; hash -r
        qemu-lid binfmt install --guest {guest} --mount {namespace.binfmt}
        export QEMU_REPORT=/tmp/report QEMU_TB_CACHE=off
        chroot root /bin/dash -c "{QUERY}"
        read_only bundle root/opt/qemu-lid
        chroot root /bin/dash -c "{QUERY}"
    """)
    assert reports(result, tmp_path).stdout == "42\n42\n"
    assert [library["mode"] for library in result.libraries("libsqlite3.so.0")] == [
        "emulated", "native"]


def test_a_bundle_without_the_guest_leaves_it_to_the_static_build(arm_guest, namespace, install):
    result = namespace.run(entering(namespace, arm_guest) + f"""
        PATH={install("x86_64")}/bin:$PATH
        QEMU_LID=none qemu-lid bundle --guest x86_64 root/opt/qemu-lid
        qemu-lid binfmt install --guest aarch64 --mount {namespace.binfmt}
        ls root/opt/qemu-lid/libexec
        QEMU_TB_CACHE=off chroot root /usr/bin/{QUERY}
    """)
    assert result.outcome == (0, "qemu-lid\nqemu-lid-x86_64\n42\n", "")


def test_bundle_keeps_what_is_in_its_way(x86, tmp_path):
    (tmp_path / "precious").write_text("data")
    result = x86.direct(BUILD / "qemu-lid", "bundle", tmp_path)
    assert result.status == 1 and "is not empty" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["precious"]
