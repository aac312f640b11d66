/*
 * Finds the addresses that AArch64 code takes, and the cases of its switches
 *
 * The code is read straight through, whatever its branches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/bswap.h"
#include "linux-user/aarch64/words.h"
#include "linux-user/guest/code.h"

#define MAX_CASES 1024
/* The most bytes from the test of a switch's index to its jump. */
#define SWITCH_SIZE 96

typedef struct Register {
    enum { UNKNOWN, PAGE, ADDRESS, ENTRY } holds;
    uint64_t value;             /* for an entry, its table's address */
    unsigned size;              /* of an entry */
} Register;

typedef struct Scan {
    const GuestSearch *search;
    uint64_t pc;
    Register x[32];
    uint64_t compared_at, last_case;
} Scan;

const unsigned guest_insn_alignment = 4;

static void note(const Scan *scan, uint64_t address)
{
    scan->search->note(address, scan->search->opaque);
}

/* An entry counts instructions from @base. Without a test, only 0 is safe. */
static void note_cases(const Scan *scan, const Register *entry, uint64_t base,
                       bool is_signed)
{
    GuestCode table = scan->search->read(entry->value, scan->search->opaque);
    size_t count = scan->pc - scan->compared_at <= SWITCH_SIZE ?
                   MIN(scan->last_case + 1, MAX_CASES) : 1;

    for (size_t i = 0; i < MIN(count, table.size / entry->size); i++) {
        int64_t offset = ldn_le_p(table.bytes + i * entry->size, entry->size);

        offset = is_signed ? sextract64(offset, 0, 8 * entry->size) : offset;
        note(scan, base + 4 * offset);
    }
}

static void follow(Scan *scan, uint32_t word)
{
    Register *d = &scan->x[extract32(word, 0, 5)];
    const Register *n = &scan->x[extract32(word, 5, 5)];
    const Register *m = &scan->x[extract32(word, 16, 5)];
    uint64_t immediate = extract32(word, 10, 12);
    bool adds_signed = (word & 0xffe09c00) == 0x8b208800;   /* sxt? #2 */

    if ((word & 0x9f000000) == 0x90000000) {                /* adrp */
        *d = (Register) { PAGE, adr_result(word, scan->pc) };
    } else if ((word & 0x9f000000) == 0x10000000) {         /* adr */
        *d = (Register) { ADDRESS, adr_result(word, scan->pc) };
        note(scan, d->value);
    } else if ((word & 0xffc00000) == 0x91000000) {         /* add #n */
        *d = (Register) { n->holds == PAGE ? ADDRESS : UNKNOWN,
                          n->value + immediate };
        if (d->holds) {
            note(scan, d->value);
        }
    } else if ((word & 0x7fc0001f) == 0x7100001f) {         /* cmp #n */
        scan->compared_at = scan->pc;
        scan->last_case = immediate;
    } else if ((word & 0x3fe00c00) == 0x38600800) {         /* ldr [n, m] */
        *d = (Register) { n->holds == ADDRESS ? ENTRY : UNKNOWN, n->value,
                          1 << (word >> 30) };
    } else if ((adds_signed || (word & 0xffe0fc00) == 0x8b000800) &&
               n->holds == ADDRESS && m->holds == ENTRY) {  /* or lsl #2 */
        note_cases(scan, m, n->value, adds_signed);
        d->holds = UNKNOWN;
    } else if ((word & 0x1c000000) == 0x10000000 ||         /* arithmetic */
               (word & 0x0e000000) == 0x0a000000 ||
               (word & 0x0e400000) == 0x08400000) {         /* a load */
        d->holds = UNKNOWN;
    }
}

void guest_find_references(GuestCode code, const GuestSearch *search)
{
    Scan scan = { search };

    for (size_t at = -code.address % 4; at + 4 <= code.size; at += 4) {
        scan.pc = code.address + at;
        follow(&scan, ldl_le_p(code.bytes + at));
    }
}
