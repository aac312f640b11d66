/*
 * The guest code through which every callback is made
 *
 * A C++ throw or pthread_exit in a callback unwinds through the address that it
 * would return to, so that address needs unwind information which the guest can
 * find. Every unwinder knows the vDSO, and QEMU's leaves most of its page free.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <elf.h>
#include "qemu.h"
#include "linux-user/gates/callback-stub.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/passthrough/passthrough.h"

/* Offsets are from the header; QEMU's vDSO uses these encodings. */
typedef struct EhFrameHeader {
    uint8_t version, encodings[3];
    int32_t eh_frame;           /* from this field */
    uint32_t count;
    struct {
        int32_t pc, fde;
    } table[];
} EhFrameHeader;

typedef struct Addition {
    uint8_t code[sizeof((uint8_t[])ABI_STUB_CODE)];
    struct {
        uint32_t length, id;
        uint8_t body[16];
    } cie;
    struct {
        uint32_t length, cie;
        int32_t pc;
        uint32_t size;
        uint8_t padding[4];
    } fde;
    uint32_t end;
} Addition;

static const Addition addition = {
    .code = ABI_STUB_CODE,
    .cie = {
        .length = sizeof(addition.cie) - 4,
        .body = {
            1, 'z', 'R', 0,     /* version and augmentation */
            ABI_STUB_UNWINDING
        },
    },
    .fde = {
        .length = sizeof(addition.fde) - 4,
        .cie = offsetof(Addition, fde.cie) - offsetof(Addition, cie),
        .pc = -(int32_t)offsetof(Addition, fde.pc),
        .size = sizeof(addition.code),
    },
};

vaddr callback_stub;

static Elf64_Phdr *program_header(char *image, uint32_t type)
{
    Elf64_Ehdr *file = (Elf64_Ehdr *)image;
    Elf64_Phdr *headers = (Elf64_Phdr *)(image + file->e_phoff);

    for (int i = 0; i < file->e_phnum; i++) {
        if (headers[i].p_type == type) {
            return &headers[i];
        }
    }
    g_assert_not_reached();
}

/* Writes a copy of @old that also lists @added. Returns its size. */
static size_t extend_header(EhFrameHeader *new, const EhFrameHeader *old,
                            const Addition *added)
{
    int32_t shift = (char *)old - (char *)new;

    *new = *old;
    new->eh_frame += shift;
    for (uint32_t i = 0; i < old->count; i++) {
        new->table[i].pc = old->table[i].pc + shift;
        new->table[i].fde = old->table[i].fde + shift;
    }
    new->table[old->count].pc = (char *)added->code - (char *)new;
    new->table[old->count].fde = (char *)&added->fde - (char *)new;
    new->count++;
    return sizeof(*new) + new->count * sizeof(new->table[0]);
}

void guest_install_callback_stub(vaddr base)
{
    char *image = g2h_untagged(base);
    Elf64_Phdr *load, *unwind;
    size_t at, header_at;

    if (!passthrough_is_on()) {
        return;
    }
    load = program_header(image, PT_LOAD);
    unwind = program_header(image, PT_GNU_EH_FRAME);

    /* The section headers stay where they are, for debuggers. */
    at = ROUND_UP(((Elf64_Ehdr *)image)->e_shoff +
                  ((Elf64_Ehdr *)image)->e_shnum * sizeof(Elf64_Shdr), 16);
    header_at = at + sizeof(addition);
    assert(at >= load->p_memsz &&
           header_at + unwind->p_memsz + 8 <= TARGET_PAGE_ALIGN(load->p_memsz));

    memcpy(image + at, &addition, sizeof(addition));
    unwind->p_memsz = extend_header((EhFrameHeader *)(image + header_at),
                                    (EhFrameHeader *)(image + unwind->p_offset),
                                    (Addition *)(image + at));
    unwind->p_filesz = unwind->p_memsz;
    unwind->p_vaddr += header_at - unwind->p_offset;
    unwind->p_offset = header_at;
    load->p_filesz = load->p_memsz = header_at + unwind->p_memsz;

    callback_stub = base + at;
    gate_add(CALLBACK_RETURN, (Gate) { GATE_CALLBACK_RETURN });
    gate_add(RESOLVER_RETURN, (Gate) { GATE_RESOLVER_RETURN });
    gate_add(LEAF_RETRY, (Gate) { GATE_LEAF_RETRY });
}
