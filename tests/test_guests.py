# SPDX-License-Identifier: GPL-2.0-or-later
"""QEMU's other guests build from the patched tree, and run programs."""

import pytest
from harness import ROOT, compile_c, run

COMPILERS = {
    "arm": ["arm-linux-gnueabihf-gcc"],
    "i386": ["i686-linux-gnu-gcc"],
    "riscv64": ["riscv64-linux-gnu-gcc"],
}
PROGRAM = """
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t rang;
static int count;

static void ring(int sig) { rang = sig; }

static void *add(void *unused)
{
    for (int i = 0; i < 100000; i++)
        __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    int status;

    signal(SIGALRM, ring);
    ualarm(10000, 0);
    while (!rang)
        continue;
    pthread_create(&thread, NULL, add, NULL);
    add(NULL);
    pthread_join(thread, NULL);
    if (fork() == 0)
        return execl("/bin/sh", "sh", "-c", "exit 7", NULL);
    wait(&status);
    printf("%d %d %.4f\\n", count, WEXITSTATUS(status), sqrt(atof(argv[1])));
    return 0;
}
"""


@pytest.mark.parametrize("guest", ["riscv64", pytest.param("i386", marks=pytest.mark.long),
                                   pytest.param("arm", marks=pytest.mark.long)])
def test_guest_runs_a_program(guest, tmp_path):
    built = run([ROOT / "scripts/build", f"guest-{guest}"])
    assert built.status == 0, built.stdout + built.stderr
    (tmp_path / "program.c").write_text(PROGRAM)
    program = compile_c(tmp_path / "program", tmp_path / "program.c", "-static", "-pthread", "-lm",
                        compiler=COMPILERS[guest])
    emulator = ROOT / f"build/guests/{guest}/qemu-{guest}"
    assert run([emulator, program, "2"]).outcome == (0, "200000 7 1.4142\n", "")
    assert "-lid" not in run([emulator, "-h"]).stdout
