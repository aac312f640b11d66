/*
 * Makes each kind of native call, and prints where its gate is
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <math.h>
#include "probe.h"
#include "scenario.h"

static void *gate(const char *kind, const char *name)
{
    void *code = dlsym(RTLD_DEFAULT, name);

    printf("%s %p\n", kind, code);
    return code;
}

static long show_return(long arg)
{
    printf("callback %p\n", __builtin_return_address(0));
    return arg;
}

static void *idle(void *unused)
{
    return NULL;
}

int main(int argc, char **argv)
{
    char bytes[2] = "";
    double sine, cosine;

    if (argc > 1) {
        finish_thread(start_thread(idle, NULL));
    }
    ((typeof(memset) *)gate("leaf", "memset"))(bytes, 0, 1);
    ((typeof(probe_call) *)gate("full", "probe_call"))(show_return, 0);
    ((typeof(sincos) *)gate("outputs", "sincos"))(0.5, &sine, &cosine);
    ((typeof(sin) *)gate("exact", "sin"))(sine);
    return 0;
}
