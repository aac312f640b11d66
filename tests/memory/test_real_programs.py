# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that make assumptions about pages and addresses."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, run
from passthrough.building import CRYPTO, PYTHON, SQLITE, ZLIB, assert_native, passes

JITS = ROOT / "tests/translation"
REDIS = """
ln -sf /usr/bin/redis-check-rdb redis-server    # one program, known by its name
./redis-server --port 0 --unixsocket /dev/shm/redis.$$ --logfile log --daemonize no &
ask() { redis-cli -s /dev/shm/redis.$$ "$@"; }
until ask ping >/dev/null 2>&1; do kill -0 $! || exit; sleep 1; done
ask eval "for i = 1, 20000 do redis.call('set', i, string.rep('x', i % 900)) end" 0
ask eval "for i = 1, 20000, 2 do redis.call('del', i) end" 0
ask memory purge; ask strlen 19998; ask dbsize; ask save; ask shutdown nosave; wait $!
"""
PYTHON_WORK = """
import mmap, sqlite3, zlib
grown = bytearray()
for number in range(300):
    grown += bytes([number % 251]) * 4099
shared = mmap.mmap(-1, 4096)
shared.write(b"kept")
print(zlib.crc32(grown), shared[:4], *sqlite3.connect(":memory:").execute("select 6 * 7"))
"""


def build_with(*command, **options):
    result = run(command, **options)
    assert result.status == 0, result.stderr


def node(scratch):
    return [shutil.which("node"), JITS / "jit.js"], ["libc.so.6"]


def java(scratch):
    build_with("javac", "-d", scratch, Path(__file__).with_name("Guards.java"))
    return [Path(shutil.which("java")).resolve(), "-Xmx64m", "-XX:+UseSerialGC", "Guards"], []


def go(scratch):
    build_with("go", "build", "-o", scratch / "preempt", JITS / "preempt.go",
               env={"GOCACHE": BUILD / "go-cache", "GOTOOLCHAIN": "local", "CGO_ENABLED": 0})
    return [scratch / "preempt"], []


def python(scratch):
    return [*PYTHON, "-c", PYTHON_WORK], [SQLITE, ZLIB]


def rustc(scratch):
    (scratch / "sum.rs").write_text("pub fn sum(all: &[u64]) -> u64 { all.iter().sum() }")
    return ["/usr/bin/rustc", "--crate-type=lib", "--emit=asm=/dev/stdout", "sum.rs"], []


def redis(scratch):
    return ["/bin/sh", "-c", REDIS], []


RUNTIMES = pytest.mark.parametrize("runtime", [node, java, go, python, rustc, redis])


@pytest.mark.long
@RUNTIMES
def test_with_simulated_pages(simulated, runtime):
    command, _ = runtime(simulated.scratch)
    passes(simulated, *command, native=())


@pytest.mark.long
@RUNTIMES
def test_cold_and_warm(kernel, runtime):
    command, native = runtime(kernel.scratch)
    for _ in range(2):
        result = passes(kernel, *command, flags=("-tb-cache", "cache"), native=native)
    assert result.blocks("from_cache") > 0


def test_openssl_from_a_sysroot(kernel):
    os.symlink("/", kernel.scratch / "sysroot")
    result = kernel.run("-L", "sysroot", "-lid", ROOT / "libs/openssl.lid", "/usr/bin/openssl",
                        "speed", "-seconds", "1", "-bytes", "1024", "sha256")
    assert result.status == 0 and "sha256" in result.stdout, result.stderr
    assert_native(result, [CRYPTO])
