# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid containers, and life under its mounts. test_engines.py has the real engines."""

import io
import json
import os
import re
import tarfile
import tomllib
from pathlib import Path

import pytest
from harness import ARM64, BUILD, compile_c
from ship.support import make_small_root

DROP_IN = "/etc/containers/containers.conf.d/50-qemu-lid.conf"
SHELL = "/run/qemu-lid/bin/qemu-x86_64 -report /dev/fd/3 /bin/sh -c"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs several users")


@pytest.fixture
def host(namespace, install, tmp_path):
    """Return a function that runs a script on a host with its own /etc and /var."""
    make_small_root(tmp_path / "root", "uname", "flock", "true")

    def run_script(script, status=0):
        result = namespace.run(f"""
            mount -t tmpfs -o mode=755 mnt /mnt
            cp -a root {Path(__file__).with_name("engine.py")} /mnt
            cd /mnt
            mkdir upper work root/run/qemu-lid
            cp -a {install("x86_64")} prefix; chmod 755 prefix
            mount -t overlay -o lowerdir=/etc,upperdir=upper,workdir=work etc /etc
            mount -t tmpfs -o mode=755 var /var
            mkdir /var/tmp
            export PATH=/mnt/prefix/bin:$PATH QEMU_LID=libc,zlib HOME=/root
            fake_podman() {{
                printf '#!/bin/sh\\necho podman version %s\\n' $1 >prefix/bin/podman
                chmod +x prefix/bin/podman
            }}
            # Reports go to a pipe that any user can open.
            piped() {{ (chmod 666 /proc/self/fd/1; "$@" 3>&1) | cat; }}
            set -o pipefail
            container() {{ piped unshare -mpf python3 engine.py "$@"; }}
            rootless() {{
                piped setpriv --reuid 1000 --regid 1000 --clear-groups \\
                    unshare -Urmpf python3 engine.py "$@"
            }}
            {script}
        """)
        assert result.status == status, result.stdout + result.stderr
        lines = result.stdout.splitlines(keepends=True)
        result.reports = [json.loads(line) for line in lines if line.startswith('{"program"')]
        result.stdout = "".join(line for line in lines if not line.startswith('{"program"'))
        return result
    return run_script


INSTALL = "qemu-lid containers install >/dev/null\n"
COMPILE = INSTALL + "tar -C root -c . | qemu-lid containers compile - &>/dev/null\n"
# Runs a program twice, and waits for the writer between the two.
TWICE = (f"{SHELL} 'uname -m; flock /run/qemu-lid/own/* true 2>/dev/null; uname -m; true'\n")


def blocks_of_uname(result):
    return [report["blocks"] for report in result.reports if report["program"].endswith("uname")]


def test_install_and_remove(host):
    result = host(f"""
        fake_podman 5.4.2
        qemu-lid containers update
        qemu-lid containers remove
        qemu-lid containers status || echo $?
        find /var upper -mindepth 1
        qemu-lid containers install --json
        cat {DROP_IN} >&2
        rmdir /var/cache/qemu-lid
        qemu-lid containers status || echo $?
        qemu-lid containers update
        qemu-lid containers remove
        find /var/lib/qemu-lid/bundle /var/cache/qemu-lid | sort
        find upper -type f
    """)
    assert result.stdout.splitlines() == [
        "containers: not installed; run 'qemu-lid containers install'", "3", "/var/tmp",
        '{"state": "installed", "device": "qemu-lid/emulator=shared", "podman_default": true}',
        "containers: broken; run 'qemu-lid containers install'", "3",
        "/var/cache/qemu-lid", "/var/lib/qemu-lid/bundle", "/var/lib/qemu-lid/bundle/cache",
        "/var/lib/qemu-lid/bundle/own", "upper/cdi/qemu-lid-removed.json"]
    assert tomllib.loads(result.stderr) == {
        "containers": {"devices": ["qemu-lid/emulator=shared", {"append": True}]}}


def test_an_arm64_container_gets_the_bundle_and_the_hosts_code(host, namespace):
    result = host(f"""
        find root/usr root/lib* -type f -delete
        libraries=lib/aarch64-linux-gnu
        mkdir -p root/$libraries
        cp {ARM64.root}/$libraries/{{libc.so.6,libz.so.1}} root/$libraries
        cp {ARM64.root}/lib/ld-linux-aarch64.so.1 root/lib
        cp {ARM64.root}/bin/{{sh,uname}} root/bin
        qemu-lid binfmt install --guest aarch64 --mount {namespace.binfmt}
        {COMPILE}
        QEMU_REPORT=/dev/fd/3 container /bin/sh -c 'uname -m; LD_PRELOAD=libz.so.1 uname -s'
    """)
    assert result.stdout == "aarch64\nLinux\n"
    assert [library["mode"] for library in result.libraries("libz.so.1")] == ["native"]
    assert all(blocks["from_cache"] > blocks["translated"] for blocks in blocks_of_uname(result))


def test_an_old_podman_gets_no_drop_in(host):
    result = host(f"fake_podman 5.4.2; {INSTALL} fake_podman 4.3.1; qemu-lid containers update\n"
                  "find upper -type f")
    assert result.stdout == "upper/cdi/qemu-lid.json\n"
    assert "this Podman is older than 5.4" in result.stderr


def test_the_caches_name_stays_text(host):
    result = host(f"""export QEMU_TB_CACHE_SYSTEM='/var/a "b" \\c'
                      {INSTALL} cat /etc/cdi/qemu-lid.json""")
    mounts = json.loads(result.stdout)["devices"][0]["containerEdits"]["mounts"]
    assert mounts[1]["hostPath"] == '/var/a "b" \\c'


@needs_root
@pytest.mark.parametrize(("before", "message"), [
    ("mkdir -p /var/cache/qemu-lid; chown 1000 /var/cache/qemu-lid;", "belongs to user 1000"),
    ("mkdir -m 777 /var/cache;", "users other than root could replace it"),
    ("QEMU_TB_CACHE_SYSTEM=off", "the system cache is off"),
    ("mount -o remount,size=1m /var;", "No space left on device"),
    ("setpriv --reuid 1000", "this needs root"),
], ids=["owner", "parent", "off", "full", "user"])
def test_install_refuses(host, before, message):
    result = host(f"{before} qemu-lid containers install || echo $?\n"
                  "find upper /var -type f -size +0")
    assert result.stdout == "1\n" and message in result.stderr


def test_an_update_reaches_a_running_container(host):
    result = host(INSTALL + """
        mkdir mounted newer
        mount --bind -o ro /var/lib/qemu-lid/bundle mounted
        ls -i mounted/lib/libc.so.6 >before
        cp /usr/lib/x86_64-linux-gnu/libz.so.1 newer/; echo >>newer/libz.so.1
        LD_LIBRARY_PATH=newer qemu-lid containers update
        cmp newer/libz.so.1 mounted/lib/libz.so.1
        ls -i mounted/lib/libc.so.6 | cmp - before
        QEMU_LID=libc qemu-lid containers update
        ls mounted/share/qemu-lid/libs
    """)
    assert (result.stdout, result.stderr) == ("libc.lidc\n", "")


@needs_root
def test_containers_run_the_hosts_code_and_cannot_change_it(host):
    result = host(COMPILE + f"""
        sha256sum /var/cache/qemu-lid/* >before
        for engine in container rootless "container --user 1234 --read-only"; do
            $engine {SHELL} 'uname -m; true 2>/dev/null >/run/qemu-lid/cache/x || echo refused'
        done
        sha256sum /var/cache/qemu-lid/* | cmp - before
        QEMU_TB_CACHE=off container {SHELL} 'uname -m'
        rootless /run/qemu-lid/lib/ld.so --library-path /run/qemu-lid/lib \\
            /run/qemu-lid/libexec/qemu-lid cache verify --system >/dev/null
    """)
    assert (result.stdout, result.stderr) == ("x86_64\nrefused\n" * 3 + "x86_64\n", "")
    *served, cold = blocks_of_uname(result)
    assert len(served) == 3 and result.native("libc.so.6") > 0
    for blocks in served:
        assert blocks["from_cache"] > 0 and blocks["translated"] < cold["translated"] / 10


@needs_root
def test_an_unknown_owner_is_trusted_only_on_that_read_only_mount(host):
    result = host(INSTALL + f"""
        qemu-lid cache warm --system -- root/bin/uname >/dev/null
        export QEMU_LOG=tbcache
        rootless {SHELL} 'exec uname' 2>&1 | grep -c 'uname: hit: /run/qemu-lid/cache/'
        rootless --mount '--bind /var/cache/qemu-lid root/run/qemu-lid/cache' {SHELL} : 2>&1 |
            grep 'not used'
        QEMU_TB_CACHE_SYSTEM=/etc rootless --mount '--bind -o ro /var/cache/qemu-lid root/etc' \\
            {SHELL} : 2>&1 | grep 'not used'
    """)
    assert result.stdout.splitlines() == ["1", *(
        f"tbcache: {name}: not used: the directory belongs to user 65534"
        for name in ("/run/qemu-lid/cache", "/etc"))]


@pytest.mark.parametrize("engine", [
    "container", "container --read-only", "unset HOME; container",
    pytest.param("container --user 1234", marks=needs_root),
    pytest.param("rootless", marks=needs_root),
], ids=["plain", "read-only", "no-home", "any-user", "rootless"])
def test_own_code_serves_one_container_and_leaves_no_trace(host, engine):
    result = host(INSTALL + f"""
        find root /var >before
        {engine} {TWICE} {engine} {TWICE}
        find root /var | cmp - before
    """)
    assert (result.stdout, result.stderr) == ("x86_64\n" * 4, "")
    first, second, next_containers, _ = blocks_of_uname(result)
    assert second["from_cache"] > 0 and second["translated"] < first["translated"] / 10
    assert next_containers["translated"] > first["translated"] / 2


@pytest.mark.parametrize("room", ["size=4k", "size=64k", "nr_inodes=1"])
def test_a_full_disk_is_quiet(host, room):
    result = host(INSTALL + f"container --mount '-o remount,{room} root/run/qemu-lid/own' {TWICE}")
    assert (result.stdout, result.stderr) == ("x86_64\n" * 2, "")
    first, second = blocks_of_uname(result)
    assert second["translated"] > first["translated"] / 2


def test_process_1_keeps_its_code_in_a_named_cache(host):
    once = "container /run/qemu-lid/bin/qemu-x86_64 -report /dev/fd/3 /bin/uname\n"
    result = host(INSTALL + "export QEMU_TB_CACHE=/volume\n" + once * 2)
    first, second = blocks_of_uname(result)
    assert [report["pid"] for report in result.reports] == [1, 1]
    assert second["from_cache"] > 0 and second["translated"] < first["translated"] / 10


def test_binfmt_finds_the_mounts(host, namespace):
    result = host(INSTALL + f"""
        {namespace.exempt("/var/lib/qemu-lid/bundle/lib/ld.so",
                          "prefix/bin/qemu-lid-x86_64-static")}
        mkdir -p exempt
        cp /usr/bin/{{mount,unshare,python3,cat,chmod}} exempt/
        for program in exempt/*; do {namespace.exempt("$program")} done
        PATH=/mnt/exempt:$PATH; hash -r
        qemu-lid binfmt install --mount {namespace.binfmt}
        QEMU_REPORT=/dev/fd/3 container /bin/uname -m
    """)
    assert result.stdout == "x86_64\n" and result.native("libc.so.6") > 0


def archive(files, mode="w"):
    """Bytes make a file, and text a symbolic link."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.fixture
def library(tmp_path):
    def build(number):
        (tmp_path / "library.c").write_text(f"int value(void) {{ return {number}; }}\n")
        return compile_c(tmp_path / "library.so", tmp_path / "library.c", "-shared").read_bytes()
    return build


def test_a_layer_of_two_images_is_compiled_once(host, library, tmp_path):
    base = {"lib/base.so.1.0": library(1), "lib/base.so.1": "base.so.1.0", "etc/text": b"text"}
    (tmp_path / "docker.tar").write_bytes(archive({"a" * 64 + ".tar": archive(base)}))
    (tmp_path / "oci.tar").write_bytes(archive({
        "blobs/sha256/00": b'{"schemaVersion": 2}', "blobs/sha256/01": archive(base, "w:gz"),
        "blobs/sha256/02": archive({"opt/more.so": library(2)}, "w:gz")}))
    result = host(f"""
        qemu-lid containers compile --json - <{tmp_path}/docker.tar
        qemu-lid containers compile --json {tmp_path}/oci.tar
        ls /var/tmp
    """)
    assert [(summary["compiled"], summary["current"])
            for summary in map(json.loads, result.stdout.splitlines())] == [(1, 0), (1, 1)]


def test_an_archives_names_stay_in_its_folder(host, library, tmp_path):
    code = library(1)
    (tmp_path / "odd.tar").write_bytes(archive({
        "../../../../mnt/out-1": code, "/mnt/out-2": code, "link": "/mnt", "link/out-3": code,
        "shell": "/usr/bin/dash", "loop": "loop"}))
    result = host(f"qemu-lid containers compile --json {tmp_path}/odd.tar; ls /mnt >&2")
    summary = json.loads(result.stdout)
    assert summary["compiled"] + summary["current"] == 3 and "out-" not in result.stderr


@pytest.mark.parametrize(("content", "message"), [
    (None, "cannot unpack .*: No such file"),
    (b"", "not a sound archive"),
    (b"text" * 1000, "not a sound archive"),
    (archive({"cut": b"\x7fELF" * 1000})[:2000], "not a sound archive"),
    (archive({"blobs/sha256/01": b"\x28\xb5\x2f\xfd"}), "compressed with zstd"),
], ids=["missing", "empty", "text", "truncated", "zstd"])
def test_a_bad_archive(namespace, tmp_path, content, message):
    if content is not None:
        (tmp_path / "bad.tar").write_bytes(content)
    result = namespace.run(f"TMPDIR=. {BUILD}/qemu-lid containers compile bad.tar")
    assert result.status == 1 and re.fullmatch(f"qemu-lid: .*{message}.*\n", result.stderr)
    assert not list(tmp_path.glob("qemu-lid.*"))
