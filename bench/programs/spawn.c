/*
 * Starts child processes. The parameter is the root that holds their programs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include "kernel.h"

static char true_path[PATH_MAX], sh_path[PATH_MAX];

static double run_child(char *const *argv)
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        if (argv) {
            execv(argv[0], argv);
        }
        _exit(argv ? 127 : 0);
    }
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    return status;
}

static double fork_exit(void)
{
    return run_child(NULL);
}

static double fork_exec(void)
{
    char *argv[] = { true_path, NULL };

    return run_child(argv);
}

static double fork_sh(void)
{
    char *argv[] = { sh_path, "-c", true_path, NULL };

    return run_child(argv);
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "fork", fork_exit },
        { "fork-exec", fork_exec },
        { "fork-sh", fork_sh },
        { }
    };

    snprintf(true_path, sizeof(true_path), "%s/usr/bin/true", argv[1]);
    snprintf(sh_path, sizeof(sh_path), "%s/usr/bin/dash", argv[1]);
    return run_kernels(kernels, 1, argv);
}
