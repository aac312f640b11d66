# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's programs print the same and write the same files as in a direct run."""

import os
import shlex
import shutil
import signal
import subprocess

import pytest
from harness import HANG_SECONDS, Result
from passthrough.building import (
    BLAS,
    BZIP2,
    CRYPTO,
    LAPACK,
    LZMA,
    MATH,
    SCRIPTS,
    SQLITE,
    SSL,
    ZLIB,
    ZSTD,
    assert_native,
    passes,
    python_of,
    with_all_libraries,
)

TEXT = "".join(f"{n} squared is {n * n}\n" for n in range(9000))


def same_session(emulator, *commands, native, files=None, env=None):
    """Run the commands in turn, in a directory that starts with `text` and `files`."""
    directory = emulator.scratch / "work"

    def session(run):
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir()
        for name, contents in ({"text": TEXT} | (files or {})).items():
            (directory / name).write_text(contents)
            os.utime(directory / name, (1e9, 1e9))
        results = [run(emulator.guest.system(f"/usr/bin/{name}"), *arguments,
                       cwd=directory, env=env)
                   for name, *arguments in map(shlex.split, commands)]
        return results, {path.name: path.read_bytes() for path in directory.iterdir()
                         if path.is_file()}

    expected, expected_files = session(emulator.expected)
    actual, actual_files = session(emulator.run)
    assert [each.outcome for each in actual] == [each.outcome for each in expected]
    assert actual_files == expected_files
    assert_native(Result(0, "", "", [line for each in actual for line in each.reports]), native)
    return actual


def statuses(results):
    return [each.status for each in results]


SQL = """
.mode box
CREATE TABLE lines(line TEXT);
.import text lines
CREATE VIRTUAL TABLE words USING fts5(line);
INSERT INTO words SELECT * FROM lines LIMIT 500;
SELECT highlight(words, 0, '[', ']') AS found FROM words('144');
CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
INSERT INTO boxes SELECT value, value, value + 2.5 FROM generate_series(1, 50);
SELECT json_group_array(id) AS ids FROM boxes WHERE low < 9 AND high > 7;
SELECT value, sum(value) OVER (ROWS 1 PRECEDING) AS pair, round(sin(value), 9) AS sine
    FROM generate_series(1, 3);
SELECT hex(sha3(line)) AS digest FROM lines WHERE line REGEXP '^77 ';
SELECT length(sqlar_compress(readfile('text'))) AS packed, datetime(0, 'unixepoch', 'localtime');
SELECT missing FROM lines;
.trace stdout
SELECT decimal_mul('1.1', '2.2') AS product;
.trace off
.backup copy.db
.sha3sum
PRAGMA integrity_check;
"""


def test_sqlite3(emulator):
    (result,) = same_session(emulator, "sqlite3 -batch lines.db '.read script'",
                             files={"script": SQL}, env={"TZ": "EAST-2"}, native=[SQLITE, ZLIB])
    assert "1970-01-01 02:00:00" in result.stdout and "no such column" in result.stderr


def test_ctrl_c_in_sqlite3(emulator):
    endless = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n;"
    command = [emulator.command, "-lid-strict", "-lid", "sqlite", "-tb-cache", "off",
               emulator.guest.system("/usr/bin/sqlite3"), "-batch", ":memory:",
               "SELECT writefile('/dev/stdout', 'started' || char(10));", endless]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          env=os.environ | emulator.guest.environment, text=True) as shell:
        try:
            assert shell.stdout.readline() == "started\n"
            # A signal that comes before the query starts is forgotten, and a third one exits.
            for patience in 1, 10, HANG_SECONDS:
                try:
                    errors = shell.communicate(timeout=patience)[1]
                    break
                except subprocess.TimeoutExpired:
                    shell.send_signal(signal.SIGINT)
        finally:
            shell.kill()
    assert "interrupted" in errors


def test_openssl(emulator):
    results = same_session(
        emulator,
        "openssl enc -aes-256-cbc -pbkdf2 -iter 9 -S 0102030405060708 -k word -in text -out secret",
        "openssl enc -d -aes-256-cbc -pbkdf2 -iter 9 -k wrong -in text",
        "openssl asn1parse -genstr OID:sha256 -i",
        "openssl x509 -in /usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt -text -fingerprint",
        native=[CRYPTO])
    assert statuses(results) == [0, 1, 0, 0]


def test_gawk(emulator):
    script = ("$1 % 9 == 1 { x = $1 / 7; sum += sin(x) * exp(-cos(x)) + log($4) ^ 1.5 + atan2(x, 3)"
              '} END { printf "%a %s %s\\n", sum, log(-sum), exp(sum) }')
    results = same_session(emulator, f"gawk '{script}' text", native=[MATH])
    assert statuses(results) == [0]


@with_all_libraries
def test_git(emulator):
    identity = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in
                [("NAME", "a"), ("EMAIL", "a@example.invalid"), ("DATE", "1000000000 +0000")]}
    results = same_session(
        emulator, "git init -q", "git add text", "git -c maintenance.auto=0 commit -qm first",
        "git archive -o all.zip HEAD", "git show --stat",
        env=identity | {"GIT_CONFIG_NOSYSTEM": 1}, native=[ZLIB])
    assert statuses(results) == [0] * 5


@pytest.mark.parametrize("pack, unpack, native", [
    ("xz -1 -T2 --block-size=50000 -k text", "xz -T2 -dc text.xz", [LZMA]),
    ("bzip2 -k text", "bzip2 -dc text.bz2", [BZIP2]),
    # Debian's zstd has its own copy of libzstd, and uses the other libraries for their formats.
    ("zstd -q --format=gzip text", "zstd -dc text.gz", [ZLIB]),
], ids=["xz", "bzip2", "zstd"])
def test_compressor(emulator, pack, unpack, native):
    results = same_session(emulator, pack, unpack, native=native)
    assert results[1].stdout == TEXT


def test_dpkg_deb(emulator, tmp_path):
    (tmp_path / "package/DEBIAN").mkdir(parents=True)
    (tmp_path / "package/text").write_text(TEXT)
    (tmp_path / "package/DEBIAN/control").write_text(
        "Package: a\nVersion: 1\nArchitecture: all\nMaintainer: a\nDescription: a\n")
    results = same_session(emulator, "dpkg-deb -Zzstd -b ../package a.deb",
                           "dpkg-deb --fsys-tarfile a.deb",
                           env={"SOURCE_DATE_EPOCH": 1}, native=[ZSTD])
    assert TEXT in results[1].stdout


def test_python_modules(emulator):
    passes(emulator, *python_of(emulator), SCRIPTS / "modules.py",
           native=[BZIP2, CRYPTO, LZMA, MATH, SQLITE, SSL, ZLIB])


@with_all_libraries
def test_numpy(emulator):
    passes(emulator, *python_of(emulator), SCRIPTS / "algebra.py", native=[BLAS, LAPACK])
