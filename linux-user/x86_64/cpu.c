/*
 * The state of an x86-64 guest's CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "linux-user/gates/leaf.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"
#ifdef HOST_X86_64
#include "target/i386/regions/x86_64/units.h"
#include "tcg/regions.h"
#endif

const GuestMachine *guest_machine = &guest_x86_64;

const char *guest_why_no_native_calls(char **guest_environment)
{
    return NULL;
}

const char *guest_why_inexact(char **guest_environment)
{
    const char *tunables = g_environ_getenv(guest_environment,
                                            "GLIBC_TUNABLES");
    CPUX86State *env = cpu_env(thread_cpu);

    if (!(env->features[FEAT_1_ECX] & CPUID_EXT_FMA) ||
        !(env->features[FEAT_7_0_EBX] & CPUID_7_0_EBX_AVX2) ||
        (tunables && strstr(tunables, "glibc.cpu.hwcaps"))) {
        return "the guest may not use FMA, so it would round differently";
    }
    return NULL;
}

GBytes *guest_cpu_features(CPUX86State *env)
{
    uint32_t vendor[] = {
        env->cpuid_vendor1, env->cpuid_vendor2, env->cpuid_vendor3
    };
    GByteArray *bytes = g_byte_array_new();

    g_byte_array_append(bytes, (void *)env->features, sizeof(env->features));
    g_byte_array_append(bytes, (void *)vendor, sizeof(vendor));
    return g_byte_array_free_to_bytes(bytes);
}

const char *guest_why_uncached(CPUX86State *env)
{
    return NULL;
}

/* QEMU gives "max" another signature in a 32-bit emulator. */
char *guest_compat_cpu(CPUX86State *env, const char *model)
{
    Object *cpu = OBJECT(env_cpu(env));

    return g_strdup_printf(
        "%s,check=off,family=%" PRIu64 ",model=%" PRIu64 ",stepping=%" PRIu64,
        model ?: "max", object_property_get_uint(cpu, "family", NULL),
        object_property_get_uint(cpu, "model", NULL),
        object_property_get_uint(cpu, "stepping", NULL));
}

bool guest_abandon_leaf(CPUX86State *env, const ucontext_t *context)
{
#ifdef HOST_X86_64
    if (regions_in_use) {
        copy_units_from_context(env, context);
    }
#endif
    return leaf_abandon(env);
}
