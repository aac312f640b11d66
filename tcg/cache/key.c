/*
 * The key of an image: all that its code depends on, but the guest's bytes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <link.h>
#include "qemu/log.h"
#include "host/cpuinfo.h"
#include "user/guest-base.h"
#include "tcg/image/image.h"
#include "tcg/cache/key.h"
#include "tcg/image/placement.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

/* Cached code would be missing from these logs. */
#define TRANSLATION_LOGS                                                    \
    (CPU_LOG_TB_IN_ASM | CPU_LOG_TB_OUT_ASM | CPU_LOG_TB_OP |               \
     CPU_LOG_TB_OP_OPT | CPU_LOG_TB_OP_IND | CPU_LOG_EXEC | CPU_LOG_TB_CPU | \
     CPU_LOG_TB_NOCHAIN)

/* The build ID and the guest's CPU. */
static TbcDigest fixed_part;

static bool digest_build_id(const uint8_t *notes, size_t size, size_t align)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = ROUND_UP(at + sizeof(*note) + note->n_namesz, align);

        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 &&
            !memcmp(note + 1, "GNU", 4)) {
            tbc_digest_add(&fixed_part, notes + content, note->n_descsz);
            return true;
        }
        at = ROUND_UP(content + note->n_descsz, align);
    }
    return false;
}

/* Stops at the first object, which is the emulator.  Returns 1 on success. */
static int find_build_id(struct dl_phdr_info *info, size_t size, void *opaque)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];

        if (header->p_type == PT_NOTE &&
            digest_build_id((void *)(info->dlpi_addr + header->p_vaddr),
                            header->p_memsz, MAX(header->p_align, 4))) {
            return 1;
        }
    }
    return -1;
}

const char *tb_cache_key_init(GBytes *cpu_features)
{
    if (qemu_loglevel_mask(TRANSLATION_LOGS)) {
        return "translation or execution is being logged";
    }
    if (dl_iterate_phdr(find_build_id, NULL) != 1) {
        return "the emulator was linked without a build ID";
    }
    tbc_digest_add(&fixed_part, g_bytes_get_data(cpu_features, NULL),
                   g_bytes_get_size(cpu_features));
    return NULL;
}

static void add_host(TbcDigest *key)
{
    uint64_t facts[] = {
        TBC_VERSION, cpuinfo, qemu_real_host_page_size(), techniques_disabled,
        guest_base, regions_in_use, region_features,
    };

    tbc_digest_add_value(key, fixed_part);
    tbc_digest_add_value(key, facts);
}

TbcDigest tb_cache_key(const TbCacheSegment *segment, uint32_t flags,
                       uint32_t cflags)
{
    uint64_t facts[] = {
        segment->file_offset, segment->start, segment->size, segment->variant,
        flags, cflags,
    };
    TbcDigest key = tbc_object_identity(g_bytes_get_data(segment->file, NULL),
                                        g_bytes_get_size(segment->file));

    tbc_digest_add_value(&key, facts);
    add_host(&key);
    return key;
}
