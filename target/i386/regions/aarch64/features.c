/*
 * What the host has beyond Armv8.0, and QEMU's cpuinfo does not list
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <asm/hwcap.h>
#include <sys/prctl.h>
#include "elf.h"
#include "target/fpu/host.h"
#include "target/regions/region.h"
#include "tcg/aarch64/features.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

/* Kernels for Apple's CPUs have this. The model is each thread's own. */
#define SET_MEMORY_MODEL 0x4d4d444c
enum { MODEL_DEFAULT, MODEL_TSO };

static bool set_memory_model(long model)
{
    return !prctl(SET_MEMORY_MODEL, model, 0L, 0L, 0L);
}

/* TSO slows all code a little, so it waits until a thread needs it. */
static bool has_tso(void)
{
    return technique_on(TECHNIQUE_TSO) && set_memory_model(MODEL_TSO) &&
           set_memory_model(MODEL_DEFAULT);
}

void region_enter_mode(uint32_t cflags)
{
    static __thread bool is_in_tso;

    if ((region_features & HAS_TSO) && (cflags & CF_PARALLEL) && !is_in_tso) {
        is_in_tso = set_memory_model(MODEL_TSO);
        assert(is_in_tso);
    }
}

/* On these cores LDAPUR waits for earlier stores, as LDAR does. */
static bool ldapur_is_slow(unsigned long hwcap)
{
    enum {
        BY_ARM = 0x41,
        CORTEX_X3 = 0xd4e, NEOVERSE_V2, CORTEX_X4 = 0xd82, CORTEX_X925 = 0xd85,
    };
    uint64_t midr = 0;
    int part;

    if (hwcap & HWCAP_CPUID) {
        asm volatile("mrs %0, midr_el1" : "=r"(midr));
    }
    part = extract64(midr, 24, 8) == BY_ARM ? extract64(midr, 4, 12) : 0;
    /* The last range includes the Neoverse V3. */
    return part == CORTEX_X3 || part == NEOVERSE_V2 ||
           (part >= CORTEX_X4 && part <= CORTEX_X925);
}

/* QEMU's own qemu-aarch64 has the feature, but leaves it out of AT_HWCAP2. */
static bool has_afp(void)
{
    uint64_t old, kept;

    asm volatile("mrs %0, fpcr; msr fpcr, %2; mrs %1, fpcr; msr fpcr, %0"
                 : "=&r"(old), "=&r"(kept) : "r"((uint64_t)FPCR_ALTERNATE));
    return technique_on(TECHNIQUE_AFP) && (kept & FPCR_ALTERNATE);
}

bool host_has_region_features(void)
{
    unsigned long hwcap = qemu_getauxval(AT_HWCAP);

    region_features = (hwcap & HWCAP_CRC32 ? HAS_CRC32 : 0) |
                      (hwcap & HWCAP_FLAGM ? HAS_FLAGM : 0) |
                      (hwcap & HWCAP_SHA1 && hwcap & HWCAP_SHA2 ? HAS_SHA : 0) |
                      (has_afp() ? HAS_AFP : 0) | (has_tso() ? HAS_TSO : 0);
    if (hwcap & HWCAP_ILRCPC) {
        region_features |= HAS_STLUR | (ldapur_is_slow(hwcap) ? 0 : HAS_LDAPUR);
    }
    return true;
}
