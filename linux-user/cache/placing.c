/*
 * Giving the guest's objects the addresses that their stored code has
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "qemu.h"
#include "elf.h"
#include "user/page-protection.h"
#include "user-mmap.h"
#include "linux-user/cache/stores.h"
#include "linux-user/cache/tb-cache.h"
#include "linux-user/guest/machine.h"
#include "linux-user/memory/low-addresses.h"
#include "linux-user/settings/settings.h"
#include "tcg/image/placement.h"

/* The file that this thread opened last, if a loader may be about to map it. */
static __thread int opened_fd = -1;

/* Set-uid programs keep their ASLR. */
static bool places_objects(void)
{
    return cache_has_seed && !settings.secure;
}

typedef struct Layout {
    TbcDigest identity;
    uint64_t size;              /* in memory; 0 unless it is a movable object */
    uint64_t alignment;
} Layout;

static void measure(int fd, const Elf64_Ehdr *header, Layout *layout)
{
    /* Tools that rewrite a file, as BOLT does, put these near its end. */
    size_t size = header->e_phnum * sizeof(Elf64_Phdr);
    g_autofree Elf64_Phdr *segments = g_malloc(size);
    uint64_t start = UINT64_MAX, end = 0, alignment = 1;

    if (pread(fd, segments, size, header->e_phoff) != size) {
        return;
    }
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD) {
            start = MIN(start, segments[i].p_vaddr & TARGET_PAGE_MASK);
            end = MAX(end, segments[i].p_vaddr + segments[i].p_memsz);
            alignment |= segments[i].p_align;
        }
    }
    layout->size = end > start ? end - start : 0;
    layout->alignment = alignment > 1 ? pow2ceil(alignment - 1) : 1;
}

static Layout layout_of(int fd)
{
    union {
        Elf64_Ehdr header;
        uint8_t bytes[TBC_IDENTITY_BYTES];
    } head;
    Layout layout = { .alignment = 1 };
    struct stat status;
    size_t size;

    if (fstat(fd, &status) || !S_ISREG(status.st_mode)) {
        return layout;
    }
    size = MIN(status.st_size, sizeof(head));
    if (size >= sizeof(head.header) && pread(fd, &head, size, 0) == size &&
        !memcmp(head.header.e_ident, ELFMAG, SELFMAG) &&
        head.header.e_type == ET_DYN &&
        head.header.e_machine == guest_machine->abi->machine) {
        layout.identity = tbc_object_identity(&head, status.st_size);
        measure(fd, &head.header, &layout);
    }
    return layout;
}

uint64_t cache_alignment_of(int fd)
{
    return layout_of(fd).alignment;
}

/* Loaders ask for different lengths, but must all get the same address. */
vaddr cache_place_object(int fd, vaddr length)
{
    Layout layout = layout_of(fd);

    if (layout.size - 1 >= length) {
        return 0;
    }
    for (int choice = 0; choice < TBC_PLACEMENT_CHOICES; choice++) {
        vaddr address =
            tbc_preferred_address(cache_seed, layout.identity, choice,
                                  layout.size, low_addresses_bits());

        address &= -MIN(layout.alignment, GiB);
        if (!address || page_check_range_empty(address, address + length - 1)) {
            return address;
        }
    }
    return 0;
}

vaddr tb_cache_place_elf(vaddr hint, vaddr length, int fd)
{
    /* QEMU's address for a program is always the same, if the host has it. */
    if (!places_objects() || (hint && !(hint >> low_addresses_bits()))) {
        return hint;
    }
    return cache_place_object(fd, length) ?: hint;
}

vaddr tb_cache_place_mapping(vaddr hint, vaddr length, int prot, int flags,
                             int fd, off_t offset)
{
    if (!places_objects() || hint || offset ||
        (flags & (MAP_TYPE | MAP_FIXED | MAP_FIXED_NOREPLACE)) != MAP_PRIVATE) {
        return hint;
    }
    if (flags & MAP_ANONYMOUS) {
        /* To align an object to more than a page, glibc first reserves room. */
        fd = prot == PROT_NONE && !(flags & MAP_NORESERVE) ? opened_fd : -1;
    }
    if (fd < 0 || fd != opened_fd) {
        return hint;
    }
    opened_fd = -1;
    return cache_place_object(fd, length);
}

int tb_cache_opened(int fd, int flags)
{
    if (fd >= 0 && (flags & O_ACCMODE) == O_RDONLY) {
        opened_fd = fd;
    }
    return fd;
}

bool cache_address_is_steady(const GuestObject *object)
{
    return object->bias == 0 ||
           tbc_is_preferred_address(object->text_start, low_addresses_bits()) ||
           (object->bias <= elf_et_dyn_base &&
            elf_et_dyn_base - object->bias < 1 * GiB);
}
