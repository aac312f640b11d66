/*
 * What the AArch64 guest's processor is: for /proc/cpuinfo, and for the cache
 *
 * The fields are those of the kernel's arch/arm64/kernel/cpuinfo.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "loader.h"
#include "linux-user/guest/cpu.h"

static void append_features(GString *text, uint64_t bits,
                            const char *(*name_of)(uint32_t bit))
{
    for (; bits; bits &= bits - 1) {
        g_string_append_printf(text, " %s", name_of(ctz64(bits)));
    }
}

GString *guest_cpuinfo(CPUARMState *env, const char *hosts,
                       const GArray *numbers)
{
    const ARMCPU *cpu = env_archcpu(env);
    g_autoptr(GString) fields = g_string_new(NULL);
    GString *text = g_string_new(NULL);

    g_string_printf(fields, "BogoMIPS\t: %.2f\nFeatures\t:",
                    cpu->gt_cntfrq_hz / 500000.0);
    append_features(fields, get_elf_hwcap(), elf_hwcap_str);
    append_features(fields, get_elf_hwcap2(), elf_hwcap2_str);
    g_string_append_printf(
        fields, "\nCPU implementer\t: 0x%02x\nCPU architecture: 8\n"
        "CPU variant\t: 0x%x\nCPU part\t: 0x%03x\nCPU revision\t: %u\n",
        FIELD_EX32(cpu->midr, MIDR_EL1, IMPLEMENTER),
        FIELD_EX32(cpu->midr, MIDR_EL1, VARIANT),
        FIELD_EX32(cpu->midr, MIDR_EL1, PARTNUM),
        FIELD_EX32(cpu->midr, MIDR_EL1, REVISION));

    for (guint i = 0; i < numbers->len; i++) {
        g_string_append_printf(text, "processor\t: %d\n%s\n",
                               g_array_index(numbers, int, i), fields->str);
    }
    return text;
}

/* Code holds the values of the constant registers that it reads. */
GBytes *guest_cpu_features(CPUARMState *env)
{
    const ARMCPU *cpu = env_archcpu(env);
    const uint64_t others[] = {
        env->features, cpu->midr, cpu->revidr, cpu->ctr, cpu->dcz_blocksize,
        cpu->gt_cntfrq_hz, env->hflags.flags2,
    };
    GByteArray *bytes = g_byte_array_new();

    g_byte_array_append(bytes, (void *)&cpu->isar, sizeof(cpu->isar));
    g_byte_array_append(bytes, (void *)others, sizeof(others));
    return g_byte_array_free_to_bytes(bytes);
}

const char *guest_why_uncached(CPUARMState *env)
{
    return arm_cpu_is_plain(env) ? NULL :
           "the CPU has SVE, SME, BTI, MTE, MOPS, LSE2 or AFP, which only "
           "QEMU's own translator follows";
}

char *guest_compat_cpu(CPUARMState *env, const char *model)
{
    /* This guest runs no 32-bit programs. */
    g_assert_not_reached();
}
