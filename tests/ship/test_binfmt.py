# SPDX-License-Identifier: GPL-2.0-or-later
"""binfmt_misc, for real, inside a private user namespace."""

import json

import pytest
from harness import ARM64, BUILD, ROOT, compile_c

SHOW_IDS = """
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
int main(void)
{
    printf("%d %d %s\\n", getuid(), geteuid(), getenv("QEMU_LID") ?: "unset");
    return !zlibVersion();
}
"""


def registering(namespace, prefix):
    """Return the lines that copy an installation to /mnt/q and register it."""
    return f"""
        mount -t tmpfs -o mode=755 mnt /mnt
        cp -a {prefix} /mnt/q
        chmod 755 /mnt/q
        {namespace.exempt("/mnt/q/bin/qemu-lid-x86_64", "/mnt/q/bin/qemu-lid-x86_64-static",
                          "/mnt/q/bin/qemu-lid")}
        binfmt() {{ /mnt/q/bin/qemu-lid binfmt --mount {namespace.binfmt} "$@"; }}
        export QEMU_TB_CACHE=off
    """


def test_install_run_remove(namespace, install, tmp_path):
    result = namespace.run(registering(namespace, install("x86_64")) + """
        cp /bin/echo ./-lid
        binfmt status || echo $?
        binfmt install; binfmt install; binfmt status --json
        QEMU_REPORT=report sqlite3 :memory: 'select 6 * 7'
        (exec -a named sh -c 'echo $0; readlink /proc/$$/comm || cat /proc/$$/comm')
        PATH=: -lid is a file name
        LD_TRACE_LOADED_OBJECTS=1 /bin/true | grep -c glib || true
        binfmt remove; binfmt remove; binfmt status || echo $?
    """)
    assert (result.status, result.stderr) == (0, "")
    lines = result.stdout.splitlines()
    assert json.loads(lines.pop(2)) == {
        "state": "enabled", "interpreter": "/mnt/q/bin/qemu-lid-x86_64-static", "flags": "POCF",
        "other_entries": []}
    assert lines == ["binfmt_misc: not installed", "3", "42", "named", "sh", "is a file name", "0",
                     "binfmt_misc: not installed", "3"]
    result.reports = [json.loads((tmp_path / "report").read_text())]
    assert result.native("libsqlite3.so.0") > 0


def test_arm64_programs_on_x86_64(namespace, install, tmp_path):
    """A program of the host's needs the entry to start an arm64 one."""
    prefix = install("x86_64")
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/qemu-lid.conf").write_text(f"aarch64-sysroot = {ARM64.root}\n")
    result = namespace.run(f"""
        binfmt() {{ {prefix}/bin/qemu-lid binfmt --guest aarch64 --mount {namespace.binfmt} "$@"; }}
        export QEMU_TB_CACHE=off
        grep '^:' {prefix}/lib/binfmt.d/zz-qemu-lid-aarch64.conf >{namespace.binfmt}/register
        cp {namespace.binfmt}/qemu-lid-aarch64 from-file
        binfmt install; binfmt status
        cmp from-file {namespace.binfmt}/qemu-lid-aarch64
        QEMU_REPORT=report {ARM64.root}/usr/bin/sqlite3 :memory: 'select 6 * 7'
        cp /bin/sh hosts-sh
        (exec -a named {ARM64.root}/bin/sh -c \\
            'echo $0; uname -m; ./hosts-sh -c "uname -m; {ARM64.root}/bin/uname -m"')
        binfmt remove; binfmt status || echo $?
    """)
    assert (result.status, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "binfmt_misc: enabled", f"interpreter: {prefix}/bin/qemu-lid-aarch64-static", "flags: POCF",
        "42", "named", "aarch64", "x86_64", "aarch64", "binfmt_misc: not installed", "3"]
    result.reports = [json.loads((tmp_path / "report").read_text())]
    assert result.native("libsqlite3.so.0") > 0


def test_kernel_that_does_not_report_the_p_flag(namespace, install):
    """Before 5.12, P only adds an argument. So leave P out, and add that by hand."""
    result = namespace.run(registering(namespace, install("x86_64")) + f"""
        cp /mnt/q/bin/qemu-lid-x86_64-static /mnt/q/bin/other-name
        cp /usr/bin/setarch /mnt/setarch
        {namespace.exempt("/mnt/setarch")}
        old() {{ /mnt/setarch --uname-2.6 "$@"; }}
        rule=$(grep '^:' {ROOT}/packaging/binfmt-x86_64.conf.in)
        printf %s "${{rule%:*:POCF}}:/mnt/q/bin/qemu-lid-x86_64-static:OCF" \\
            >{namespace.binfmt}/register
        old /bin/sh named -c 'echo $0'
        /bin/sh -c 'echo $0'
        echo -1 >{namespace.binfmt}/qemu-lid
        old /mnt/q/bin/qemu-lid binfmt --mount {namespace.binfmt} install \\
            --interpreter /mnt/q/bin/other-name
        binfmt status
        old /bin/sh -c 'echo $0'
    """)
    assert (result.status, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "named", "/bin/sh", "binfmt_misc: enabled", "interpreter: /mnt/q/bin/other-name",
        "flags: OCF", "/bin/sh"]


def test_refuses_on_x86_64(namespace):
    result = namespace.run(f"""
        {BUILD}/qemu-lid binfmt install --mount {namespace.binfmt} || echo $?
        ls {namespace.binfmt}
    """)
    assert result.stdout == "1\nregister\nstatus\n"
    assert "refusing to install on an x86-64 host" in result.stderr


def test_aarch64_registers_what_the_systemd_file_says(namespace, install):
    prefix = install("aarch64")
    # The entry takes effect at once, so from there on only the shell's built-ins run.
    result = namespace.run(namespace.run_aarch64() + f"""
        show() {{ echo "$(<{namespace.binfmt}/qemu-lid)"; echo -1 >{namespace.binfmt}/qemu-lid; }}
        rule=$(grep '^:' {prefix}/lib/binfmt.d/zz-qemu-lid.conf)
        printf %s "$rule" >{namespace.binfmt}/register; show
        echo ---
        {prefix}/bin/qemu-lid binfmt install --mount {namespace.binfmt}; show
    """)
    assert (result.status, result.stderr) == (0, "")
    from_file, from_tool = result.stdout.split("---\n")
    assert from_file == from_tool
    assert f"interpreter {prefix}/bin/qemu-lid-x86_64-static\nflags: POCF\n" in from_tool


def test_set_uid_takes_only_what_root_owns(namespace, install, tmp_path):
    if not namespace.has_other_users:
        pytest.skip("needs root to map a second user")
    (tmp_path / "ids.c").write_text(SHOW_IDS)
    compile_c(tmp_path / "ids", tmp_path / "ids.c", "-lz")
    result = namespace.run(registering(namespace, install("x86_64")) + """
        install -m 4755 ids /mnt/ids
        install -m 755 ids /mnt/plain
        cd /mnt
        mkdir -p home/.config
        echo 'report = ~/from-config' >home/.config/qemu-lid.conf
        chown -R 1000 home
        echo 'report = /mnt/roots-report' >q/etc/qemu-lid.conf
        unset QEMU_TB_CACHE
        as_user() { HOME=/mnt/home setpriv --reuid 1000 --regid 1000 --clear-groups "$@"; }
        as_user q/bin/qemu-x86_64 -tb-cache off /bin/true
        rm home/from-config
        cp /usr/bin/{setpriv,chmod,chown,find} q/bin
    """ + namespace.exempt("q/bin/setpriv", "q/bin/chmod", "q/bin/chown", "q/bin/find") + """
        PATH=/mnt/q/bin:$PATH; hash -r
        binfmt install
        QEMU_LID=none QEMU_REPORT=home/from-variable QEMU_TB_CACHE=home/cache QEMU_STRACE=1 \\
            as_user ./ids
        as_user ./ids
        QEMU_TB_CACHE=off QEMU_REPORT=/dev/null as_user /bin/sh -c './ids; ./plain'
        chown 1000 q/share/qemu-lid/libs/zlib.lidc; as_user ./ids
        chmod o+w q/etc/qemu-lid.conf; as_user ./ids
        find home -type f
        echo "$(<roots-report)"
    """)
    assert (result.status, result.stderr) == (0, "")
    lines = result.stdout.splitlines()
    assert lines[:7] == [*["1000 0 unset"] * 3, "1000 1000 unset", *["1000 0 unset"] * 2,
                         "home/.config/qemu-lid.conf"]
    zlib_modes = [[library["mode"] for library in json.loads(line)["libraries"]
                   if library["soname"] == "libz.so.1"] for line in lines[7:]]
    assert zlib_modes == [["native"], ["native"], ["native"], []]
