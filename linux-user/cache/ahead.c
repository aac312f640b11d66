/*
 * -precompile: stores a file's code in the cache, and runs none of it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/units.h"
#include "qemu.h"
#include "elf.h"
#include "exec/exec-all.h"
#include "exec/translation-block.h"
#include "accel/tcg/cpu-ops.h"
#include "accel/tcg/internal-common.h"
#include "accel/tcg/internal-target.h"
#include "user-mmap.h"
#include "tcg/tcg.h"
#include "lid/object/module.h"
#include "linux-user/cache/ahead.h"
#include "linux-user/cache/entry-points.h"
#include "linux-user/cache/stores.h"
#include "linux-user/guest/code.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/passthrough/gate.h"
#include "tcg/cache/cache.h"
#include "tcg/links.h"
#include "tcg/regions.h"

/* Leaves room for what later runs add. */
#define MAX_IMAGE_SIZE (TBC_MAX_CODE_SIZE * 3 / 4)

typedef struct Compiler {
    CPUState *cpu;
    const GuestObject *object;
    CodeRange code;
    uint64_t cs_base;
    uint32_t flags, cflags;
    GArray *wanted;
} Compiler;

/* All the addresses that have been wanted. */
static GHashTable *starts;

bool ahead_is_requested;
static bool is_threaded;

static G_NORETURN void fail(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void ahead_request(const char *arg)
{
    is_threaded = !strcmp(arg, "threaded");
    if (!is_threaded && strcmp(arg, "alone")) {
        fail("-precompile takes 'alone' or 'threaded'");
    }
    ahead_is_requested = true;
}

/* Where QEMU's loader, or the guest's, will put the file's first page. */
static vaddr address_of(const LidElf *elf, int fd, vaddr first, vaddr length)
{
    const Elf64_Ehdr *header = g_bytes_get_data(lid_elf_bytes(elf), NULL);
    const LidElfInfo *info = lid_elf_info(elf);

    if (header->e_type == ET_EXEC) {
        return first;
    }
    if (info->soname || !(info->interpreter || header->e_entry)) {
        return cache_place_object(fd, length);
    }
    return (first + elf_et_dyn_base) & -cache_alignment_of(fd);
}

static bool map_segment(const LidElfSegment *segment, vaddr bias, int fd)
{
    vaddr skipped = segment->address & ~TARGET_PAGE_MASK;

    return !segment->file_size ||
           target_mmap(bias + segment->address - skipped,
                       skipped + segment->file_size,
                       PROT_READ | (segment->executable ? PROT_EXEC : 0) |
                       (segment->writable ? PROT_WRITE : 0),
                       MAP_PRIVATE | MAP_FIXED, fd,
                       segment->offset - skipped) != -1;
}

int ahead_load(int fd)
{
    g_autoptr(LidElf) elf = lid_elf_from_fd(fd);
    const LidElfInfo *info = elf ? lid_elf_info(elf) : NULL;
    vaddr first, length, start;

    if (!cache_stores.user_dir) {
        fail(cache_why_ruled_out() ?:
             "the cache cannot be used; -d tbcache says why");
    }
    if (!info || info->machine != guest_machine->abi->machine) {
        fail("its ELF header is damaged");
    }
    first = info->start & TARGET_PAGE_MASK;
    length = info->end - first;
    start = address_of(elf, fd, first, length);
    if (target_mmap(start, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS |
                    MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != start) {
        fail("its segments cannot be given their addresses");
    }
    for (guint i = 0; i < info->segments->len; i++) {
        const LidElfSegment *segment =
            &g_array_index(info->segments, LidElfSegment, i);
        size_t file_size = g_bytes_get_size(lid_elf_bytes(elf));

        if (segment->offset > file_size ||
            segment->file_size > file_size - segment->offset) {
            fail("it is truncated");
        }
        if (segment->address - first > length ||
            segment->file_size > info->end - segment->address ||
            !map_segment(segment, start - first, fd)) {
            fail("its program headers are damaged");
        }
    }
    return 0;
}

static void want(Compiler *compiler, vaddr pc)
{
    if (g_hash_table_add(starts, (void *)pc)) {
        g_array_append_val(compiler->wanted, pc);
    }
}

static bool is_start(vaddr pc)
{
    return g_hash_table_contains(starts, (void *)pc);
}

static void want_entry_points(Compiler *compiler)
{
    g_autoptr(GArray) addresses = entry_points_of(compiler->object->elf);

    for (guint i = 0; i < addresses->len; i++) {
        want(compiler,
             compiler->object->bias + g_array_index(addresses, uint64_t, i));
    }
}

/* Nothing calls the inner functions of a library that will run natively. */
static bool is_mostly_native(const GuestObject *object)
{
    size_t cursor = 0, exports = 0, gates = 0;
    LidElfSymbol symbol;

    while (lid_elf_next_export(object->elf, &cursor, &symbol)) {
        Gate gate = gate_at(object->bias + symbol.address);

        exports += symbol.kind == LID_ELF_FUNCTION;
        gates += gate.kind == GATE_FUNCTION &&
                 gate.function->path != LID_PATH_EXACT;
    }
    return gates > exports / 2;
}

static void want_links_of(Compiler *compiler, const TbcImage *image)
{
    const TbcLink *links = tbc_section(image, TBC_LINKS);

    for (size_t i = 0; i < image->sections[TBC_LINKS].size / sizeof(*links);
         i++) {
        want(compiler, image->guest_address + links[i].target);
    }
}

static bool can_translate(const Compiler *compiler, vaddr pc)
{
    return code_range_holds(compiler->code, pc - compiler->object->bias) &&
           page_check_range(pc, GUEST_INSN_MAX + 1, PAGE_READ | PAGE_EXEC) &&
           !(page_get_flags(pc) & PAGE_WRITE_ORG);
}

static void translate(Compiler *compiler, vaddr pc)
{
    const TranslationBlock *tb =
        tb_gen_code(compiler->cpu, pc, compiler->cs_base,
                    compiler->flags, compiler->cflags);

    for (guint i = 0; i < block_exits->len; i++) {
        want(compiler, g_array_index(block_exits, BlockExit, i).target);
    }
    /* After a system call, say, the dispatcher finds the next block. */
    if (!tb->is_region && !block_exits->len && !gate_is_at(pc)) {
        want(compiler, pc + tb->size);
    }
}

/* Returns false if it runs out of room. */
static bool translate_wanted(Compiler *compiler, size_t room)
{
    GArray *wanted = compiler->wanted;

    room = MIN(room, tcg_code_capacity() - MiB);
    while (wanted->len) {
        vaddr pc = g_array_index(wanted, vaddr, wanted->len - 1);

        g_array_set_size(wanted, wanted->len - 1);
        if (!can_translate(compiler, pc) ||
            tb_cache_lookup(compiler->cpu, pc, compiler->cs_base,
                            compiler->flags, compiler->cflags)) {
            continue;
        }
        if (tcg_code_size() >= room) {
            return false;
        }
        translate(compiler, pc);
    }
    return true;
}

/* They are taken from the end, and so lie in the image in the guest's order. */
static int by_falling_address(const void *a, const void *b)
{
    uint64_t left = *(uint64_t *)a, right = *(uint64_t *)b;

    return (left < right) - (left > right);
}

static const TbcImage *image_at(Compiler *compiler, vaddr pc)
{
    return tb_cache_image(pc, compiler->flags, compiler->cflags);
}

static void compile(CPUState *cpu, const GuestObject *object)
{
    Compiler compiler = {
        cpu, object, code_range_of(object->elf), .cflags = curr_cflags(cpu),
        .wanted = g_array_new(false, false, sizeof(vaddr)),
    };
    size_t limit = MIN(MAX_IMAGE_SIZE, cache_stores.size_limit * 3 / 4);
    const TbcImage *old;
    uint64_t blocks, size;
    bool is_whole;
    TbcError error;
    vaddr pc;

    cpu_get_tb_cpu_state(cpu_env(cpu), &pc, &compiler.cs_base, &compiler.flags);
    old = image_at(&compiler, object->text_start);
    starts = g_hash_table_new(NULL, NULL);
    region_is_boundary = is_start;
    if (!is_mostly_native(object)) {
        want_entry_points(&compiler);
    }
    if (old) {
        want_links_of(&compiler, old);
    }
    g_array_sort(compiler.wanted, by_falling_address);
    size = old ? old->file_size : 0;
    /* An image is smaller than the buffer that its code took. */
    is_whole = translate_wanted(&compiler, size < limit / 2 ? limit - size : 0);
    if (!cache_save_now(&blocks, &size, &error)) {
        fail(error.message);
    }
    printf("%" PRIu64 " %" PRIu64 " %d\n", blocks, size, !is_whole);
}

void ahead_compile_if_requested(CPUState *cpu)
{
    const GuestObject *object = QTAILQ_FIRST(&guest_objects);

    if (!ahead_is_requested) {
        return;
    }
    if (is_threaded) {
        tcg_cflags_set(cpu, CF_PARALLEL);
    }
    /* This gives the flags that code will run with. */
    cpu->cc->tcg_ops->cpu_exec_enter(cpu);
    if (object) {
        RCU_READ_LOCK_GUARD();
        WITH_MMAP_LOCK_GUARD() {
            compile(cpu, object);
        }
    } else {
        puts("0 0 0");
    }
    exit(EXIT_SUCCESS);
}
