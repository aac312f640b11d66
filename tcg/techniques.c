/*
 * Switches for the optimisations, so that a miscompile can be bisected.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "tcg/techniques.h"

static const struct {
    const char *name;
    const char *summary;
} techniques[TECHNIQUE_COUNT] = {
    [TECHNIQUE_REGIONS] = {
        "regions", "translate loops and functions whole, without TCG"
    },
    [TECHNIQUE_LOOKUP] = {
        "lookup", "find indirect targets in a table"
    },
    [TECHNIQUE_RETURNS] = {
        "returns", "use the host's return prediction"
    },
    [TECHNIQUE_CHAINING] = {
        "chaining", "link direct branches across pages"
    },
    [TECHNIQUE_TRACES] = {
        "traces", "continue blocks past conditional branches"
    },
    [TECHNIQUE_REGISTERS] = {
        "registers", "keep guest registers in host registers"
    },
    [TECHNIQUE_INTEGER] = {
        "integer", "emit short code for common integer instructions"
    },
    [TECHNIQUE_DEAD_FLAGS] = {
        "dead-flags", "drop flags that the next block overwrites"
    },
    [TECHNIQUE_FOLDING] = {
        "folding", "make one host instruction of several of the guest's"
    },
    [TECHNIQUE_PEELING] = {
        "peeling", "give a small loop's first pass code of its own"
    },
    [TECHNIQUE_BUSY_PAGES] = {
        "busy-pages", "check code that often changes, instead of protecting it"
    },
    [TECHNIQUE_SERIAL] = {
        "serial", "map installed files shared without barriers"
    },
    [TECHNIQUE_ORDERING] = {
        "ordering", "order memory with acquire and release"
    },
    [TECHNIQUE_TSO] = {
        "tso", "use the CPU's own mode for x86's memory order"
    },
    [TECHNIQUE_FLOAT] = {
        "float", "run SSE and AVX floating point on the host's FPU"
    },
    [TECHNIQUE_AFP] = {
        "afp", "use the CPU's own mode for x86's NaNs and flushing"
    },
    [TECHNIQUE_VECTOR] = {
        "vector", "run other SSE and AVX instructions inline"
    },
    [TECHNIQUE_X87] = {
        "x87", "run x87's usual cases without softfloat"
    },
};

uint32_t techniques_disabled;

static G_NORETURN void list_techniques(void)
{
    printf("Optimisations that -disable-opt takes (comma separated):\n");
    for (int i = 0; i < TECHNIQUE_COUNT; i++) {
        printf("%-12s %s\n", techniques[i].name, techniques[i].summary);
    }
    printf("%-12s %s\n", "all", "all of these");
    exit(EXIT_SUCCESS);
}

static uint32_t mask_of(const char *name)
{
    if (g_str_equal(name, "help")) {
        list_techniques();
    }
    if (g_str_equal(name, "all")) {
        return (1u << TECHNIQUE_COUNT) - 1;
    }
    for (int i = 0; i < TECHNIQUE_COUNT; i++) {
        if (g_str_equal(name, techniques[i].name)) {
            return 1u << i;
        }
    }
    error_report("no optimisation is named '%s' (try -disable-opt help)", name);
    exit(EXIT_FAILURE);
}

void techniques_disable(const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);

    for (char **name = list; *name; name++) {
        if (*g_strstrip(*name)) {
            techniques_disabled |= mask_of(*name);
        }
    }
}
