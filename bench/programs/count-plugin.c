/*
 * A TCG plugin that counts an AArch64 program's instructions, by kind.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <stdio.h>
#include <qemu-plugin.h>

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

enum { TOTAL, BARRIER, ORDERED, LOAD, STORE, INDIRECT, RETURN, KINDS };

#define IS(kind) (1u << (kind))
#define ATOMIC (IS(LOAD) | IS(STORE) | IS(ORDERED))

static const char *const names[KINDS] = {
    "total", "barriers", "ordered", "loads", "stores", "indirect", "returns"
};

static struct qemu_plugin_scoreboard *counts;

static qemu_plugin_u64 counter(int kind)
{
    return (qemu_plugin_u64) { counts, kind * sizeof(uint64_t) };
}

static uint32_t bits(uint32_t insn, int high, int low)
{
    return insn >> low & ((2u << (high - low)) - 1);
}

/* The Arm manual's "Loads and Stores" group.  A pair counts once. */
static unsigned classify_access(uint32_t insn)
{
    bool vector = bits(insn, 26, 26), bit21 = bits(insn, 21, 21);
    bool bit23 = bits(insn, 23, 23), bit24 = bits(insn, 24, 24);
    unsigned by_l_bit = bits(insn, 22, 22) ? IS(LOAD) : IS(STORE);
    unsigned by_opc = bit23 && !vector ? IS(LOAD) : by_l_bit;

    switch (bits(insn, 29, 28)) {
    case 0: /* structures; or exclusive, ordered and compare-and-swap */
        if (vector) {
            return by_l_bit;
        }
        return bit21 && (bit23 || !bits(insn, 31, 31)) ? ATOMIC
                                                       : by_l_bit | IS(ORDERED);
    case 1: /* LDAPUR and STLUR, FEAT_MOPS, or a literal */
        if (!bit24) {
            return IS(LOAD);
        }
        return bits(insn, 11, 10) == 1 ? IS(LOAD) | IS(STORE)
                                       : by_opc | IS(ORDERED);
    case 2: /* pairs */
        return by_l_bit;
    default:
        if (!bit24 && bit21 && !bits(insn, 11, 10)) {
            bool ldapr = bits(insn, 15, 12) == 0xc;

            return ldapr ? IS(LOAD) | IS(ORDERED) : ATOMIC;
        }
        return by_opc;
    }
}

static unsigned classify(uint32_t insn)
{
    if ((insn & 0x0a000000) == 0x08000000) {
        return classify_access(insn);
    }
    if ((insn & 0x9e000000) == 0x84000000) { /* SVE's accesses */
        return bits(insn, 30, 29) == 3 ? IS(STORE) : IS(LOAD);
    }
    if ((insn & 0xfffff09f) == 0xd503309f) { /* DSB, DMB, ISB and SB */
        return IS(BARRIER);
    }
    if ((insn & 0xfe000000) == 0xd6000000) {
        return bits(insn, 24, 21) == 2 ? IS(RETURN) : IS(INDIRECT);
    }
    return 0;
}

static void instrument(qemu_plugin_id_t id, struct qemu_plugin_tb *tb)
{
    uint64_t in_block[KINDS] = { };

    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        uint32_t insn = 0;
        unsigned kinds;

        qemu_plugin_insn_data(qemu_plugin_tb_get_insn(tb, i), &insn, 4);
        kinds = classify(insn) | IS(TOTAL);
        for (int kind = 0; kind < KINDS; kind++) {
            in_block[kind] += kinds >> kind & 1;
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        if (in_block[kind]) {
            qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(
                tb, QEMU_PLUGIN_INLINE_ADD_U64, counter(kind), in_block[kind]);
        }
    }
}

static void print_counts(qemu_plugin_id_t id, void *unused)
{
    char line[KINDS * 32], *end = line + sprintf(line, "\ncounted");

    for (int kind = 0; kind < KINDS; kind++) {
        end += sprintf(end, " %s=%" PRIu64, names[kind],
                       qemu_plugin_u64_sum(counter(kind)));
    }
    sprintf(end, "\n");
    qemu_plugin_outs(line);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info,
                                           int argc, char **argv)
{
    counts = qemu_plugin_scoreboard_new(KINDS * sizeof(uint64_t));
    qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
    qemu_plugin_register_atexit_cb(id, print_counts, NULL);
    return 0;
}
