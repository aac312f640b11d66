/*
 * A TCG plugin that writes how often each AArch64 block ran, to the file that
 * BENCH_BLOCKS names.  bench/hotspots.py reads it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <qemu-plugin.h>

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static const char *path;
static GHashTable *blocks; /* from "ADDRESS SYMBOL WORDS" to a scoreboard */
static GMutex lock;

static char *describe(struct qemu_plugin_tb *tb)
{
    struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn(tb, 0);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%p %s ", qemu_plugin_insn_haddr(first),
                    qemu_plugin_insn_symbol(first) ?: "-");
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        uint32_t insn = 0;

        qemu_plugin_insn_data(qemu_plugin_tb_get_insn(tb, i), &insn, 4);
        g_string_append_printf(text, "%08x", insn);
    }
    return g_string_free(text, false);
}

static void instrument(qemu_plugin_id_t id, struct qemu_plugin_tb *tb)
{
    g_autofree char *key = describe(tb);
    struct qemu_plugin_scoreboard *runs;

    g_mutex_lock(&lock);
    runs = g_hash_table_lookup(blocks, key);
    if (!runs) {
        runs = qemu_plugin_scoreboard_new(sizeof(uint64_t));
        g_hash_table_insert(blocks, g_steal_pointer(&key), runs);
    }
    g_mutex_unlock(&lock);
    qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(
        tb, QEMU_PLUGIN_INLINE_ADD_U64, qemu_plugin_scoreboard_u64(runs), 1);
}

static void write_block(void *key, void *runs, void *file)
{
    fprintf(file, "%" PRIu64 " %s\n",
            qemu_plugin_u64_sum((qemu_plugin_u64) { runs, 0 }), (char *)key);
}

static void write_blocks(qemu_plugin_id_t id, void *unused)
{
    g_autofree char *maps = NULL;
    FILE *file = fopen(path, "w");

    if (!file || !g_file_get_contents("/proc/self/maps", &maps, NULL, NULL)) {
        perror(path);
        abort();
    }
    fprintf(file, "%s\n", maps);
    g_mutex_lock(&lock);
    g_hash_table_foreach(blocks, write_block, file);
    g_mutex_unlock(&lock);
    fclose(file);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info,
                                           int argc, char **argv)
{
    path = getenv("BENCH_BLOCKS");
    if (path) {
        blocks = g_hash_table_new(g_str_hash, g_str_equal);
        qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
        qemu_plugin_register_atexit_cb(id, write_blocks, NULL);
    }
    return 0;
}
