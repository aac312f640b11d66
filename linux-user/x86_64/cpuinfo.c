/*
 * /proc/cpuinfo, from what CPUID tells the guest
 *
 * The fields and names are those of the kernel's arch/x86/kernel/cpu/proc.c and
 * cpufeatures.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "linux-user/guest/cpu.h"

#define EXTENDED 0x80000000u

enum { EAX, EBX, ECX, EDX };

/* Each word's names from bit 0 up, with "-" where Linux shows none. */
static const struct {
    uint32_t leaf, subleaf;
    int reg;
    const char *names;
} flag_words[] = {
    { 1, 0, EDX,
      "fpu vme de pse tsc msr pae mce cx8 apic - sep mtrr pge mca cmov pat "
      "pse36 pn clflush - dts acpi mmx fxsr sse sse2 ss ht tm ia64 pbe" },
    { EXTENDED + 1, 0, EDX,
      "- - - - - - - - - - - syscall - - - - - - - mp nx - mmxext - - "
      "fxsr_opt pdpe1gb rdtscp - lm 3dnowext 3dnow" },
    /* Linux adds these for any 64-bit processor. */
    { EXTENDED + 1, 0, EDX,
      "- - - - - - - - - - - - - - - - - - - - - - - - - - - - - nopl" },
    { 1, 0, EDX, "cpuid" },
    { 1, 0, ECX,
      "pni pclmulqdq dtes64 monitor ds_cpl vmx smx est tm2 ssse3 cid sdbg fma "
      "cx16 xtpr pdcm - pcid dca sse4_1 sse4_2 x2apic movbe popcnt "
      "tsc_deadline_timer aes xsave - avx f16c rdrand hypervisor" },
    { EXTENDED + 1, 0, ECX,
      "lahf_lm cmp_legacy svm extapic cr8_legacy abm sse4a misalignsse "
      "3dnowprefetch osvw ibs xop skinit wdt - lwp fma4 tce - nodeid_msr - "
      "tbm topoext perfctr_core perfctr_nb" },
    { 7, 0, EBX,
      "fsgsbase tsc_adjust sgx bmi1 hle avx2 - smep bmi2 erms invpcid rtm cqm "
      "- mpx rdt_a avx512f avx512dq rdseed adx smap avx512ifma - clflushopt "
      "clwb intel_pt avx512pf avx512er avx512cd sha_ni avx512bw avx512vl" },
    { 13, 1, EAX, "xsaveopt xsavec xgetbv1 xsaves" },
    { 7, 1, EAX, "- - - - avx_vnni avx512_bf16" },
    { EXTENDED + 8, 0, EBX,
      "clzero irperf xsaveerptr - rdpru - - - - wbnoinvd" },
    { 6, 0, EAX, "dtherm ida arat" },
    { 7, 0, ECX,
      "- avx512vbmi umip pku ospke waitpkg avx512_vbmi2 - gfni vaes "
      "vpclmulqdq avx512_vnni avx512_bitalg tme avx512_vpopcntdq - la57 - - - "
      "- - rdpid - bus_lock_detect cldemote - movdiri movdir64b enqcmd" },
    { 7, 0, EDX,
      "- - avx512_4vnniw avx512_4fmaps fsrm - - - avx512_vp2intersect - "
      "md_clear - - - serialize - tsxldtrk - pconfig arch_lbr ibt - amx_bf16 "
      "avx512_fp16 amx_tile amx_int8 - - flush_l1d arch_capabilities" },
};

/* A leaf that the processor lacks gives 0 here, not another's values. */
static uint32_t cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                      int reg)
{
    uint32_t r[4];

    if (leaf > (leaf & EXTENDED ? env->cpuid_xlevel : env->cpuid_level)) {
        return 0;
    }
    cpu_x86_cpuid(env, leaf, subleaf, &r[EAX], &r[EBX], &r[ECX], &r[EDX]);
    return r[reg];
}

static void append_flags(GString *text, CPUX86State *env)
{
    g_string_append(text, "flags\t\t:");
    for (int i = 0; i < ARRAY_SIZE(flag_words); i++) {
        g_auto(GStrv) names = g_strsplit(flag_words[i].names, " ", 0);
        uint32_t word = cpuid(env, flag_words[i].leaf, flag_words[i].subleaf,
                              flag_words[i].reg);

        for (int bit = 0; names[bit]; bit++) {
            if ((word >> bit & 1) && names[bit][0] != '-') {
                g_string_append_printf(text, " %s", names[bit]);
            }
        }
    }
    g_string_append_c(text, '\n');
}

static void append_model(GString *text, CPUX86State *env)
{
    uint32_t vendor[] = {
        cpuid(env, 0, 0, EBX), cpuid(env, 0, 0, EDX), cpuid(env, 0, 0, ECX), 0
    };
    uint32_t signature = cpuid(env, 1, 0, EAX), name[13] = { 0 };
    int family = extract32(signature, 8, 4), model = extract32(signature, 4, 4);

    for (int i = 0; i < 12; i++) {
        name[i] = cpuid(env, EXTENDED + 2 + i / 4, 0, i % 4);
    }
    family += family == 15 ? extract32(signature, 20, 8) : 0;
    model += family >= 6 ? extract32(signature, 16, 4) << 4 : 0;
    g_string_append_printf(text,
                           "vendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\n"
                           "model name\t: %s\nstepping\t: %d\n",
                           (char *)vendor, family, model,
                           name[0] ? g_strstrip((char *)name) : "unknown",
                           signature & 15);
}

/* Where the host does not say, the guest's time stamps count nanoseconds. */
static double megahertz(const char *hosts)
{
    const char *line = strstr(hosts, "\ncpu MHz");
    const char *colon = line ? strchr(line, ':') : NULL;

    return colon ? g_ascii_strtod(colon + 1, NULL) : 1000;
}

GString *guest_cpuinfo(CPUX86State *env, const char *hosts,
                       const GArray *numbers)
{
    g_autoptr(GString) model = g_string_new(NULL);
    g_autoptr(GString) features = g_string_new(NULL);
    uint32_t sizes = cpuid(env, EXTENDED + 8, 0, EAX);
    int line_size = 8 * extract32(cpuid(env, 1, 0, EBX), 8, 8);
    GString *text = g_string_new(NULL);

    append_model(model, env);
    g_string_append_printf(model, "cpu MHz\t\t: %.3f\ncache size\t: %u KB\n"
                           "physical id\t: 0\nsiblings\t: %u\n",
                           megahertz(hosts),
                           cpuid(env, EXTENDED + 6, 0, ECX) >> 16,
                           numbers->len);
    g_string_append_printf(features, "fpu\t\t: yes\nfpu_exception\t: yes\n"
                           "cpuid level\t: %u\nwp\t\t: yes\n",
                           cpuid(env, 0, 0, EAX));
    append_flags(features, env);
    g_string_append_printf(features, "bugs\t\t:\nbogomips\t: %.2f\n"
                           "clflush size\t: %d\ncache_alignment\t: %d\n"
                           "address sizes\t: %u bits physical, %u bits virtual"
                           "\npower management:\n\n",
                           2 * megahertz(hosts), line_size, line_size,
                           sizes & 255, sizes >> 8 & 255);

    for (guint i = 0; i < numbers->len; i++) {
        g_string_append_printf(text, "processor\t: %d\n%score id\t\t: %u\n"
                               "cpu cores\t: %u\napicid\t\t: %u\n"
                               "initial apicid\t: %u\n%s",
                               g_array_index(numbers, int, i), model->str, i,
                               numbers->len, i, i, features->str);
    }
    return text;
}
