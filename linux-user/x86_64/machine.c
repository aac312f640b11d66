/*
 * The x86-64 guest, and small pieces of its code
 *
 * Byte patterns do here, and loading a disassembler would slow every start.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/elf-em.h>
#include <string.h>
#include "linux-user/guest/machine.h"

#define MAX_STEPS 16
#define ENDBR64 "\xf3\x0f\x1e\xfa"

typedef enum Effect {
    NOTHING, RETURN, JUMP, LOAD_NUMBER, LOAD_STRING
} Effect;

/* What compilers make of "return constant;", optimising or not. */
static const struct Pattern {
    const char *opcode;
    unsigned operand_size;
    Effect effect;
} patterns[] = {
    { ENDBR64, 0, NOTHING },
    { "\x90", 0, NOTHING },             /* nop */
    { "\x55", 0, NOTHING },             /* push %rbp */
    { "\x48\x89\xe5", 0, NOTHING },     /* mov %rsp, %rbp */
    { "\x5d", 0, NOTHING },             /* pop %rbp */
    { "\xc3", 0, RETURN },
    { "\xf3\xc3", 0, RETURN },
    { "\xeb", 1, JUMP },
    { "\xe9", 4, JUMP },
    { "\x31\xc0", 0, LOAD_NUMBER },     /* xor %eax, %eax */
    { "\xb8", 4, LOAD_NUMBER },         /* mov $n, %eax */
    { "\x48\xb8", 8, LOAD_NUMBER },     /* movabs $n, %rax */
    { "\x48\x8d\x05", 4, LOAD_STRING }, /* lea n(%rip), %rax */
};

/* Returns the instruction at *@pc and steps past it, or NULL. */
static const struct Pattern *decode(const LidElf *elf, uint64_t *pc,
                                    uint64_t *operand)
{
    size_t size;
    const uint8_t *code = lid_elf_at(elf, *pc, &size);

    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        size_t length = strlen(patterns[i].opcode);

        if (size >= length + patterns[i].operand_size &&
            !memcmp(code, patterns[i].opcode, length)) {
            *operand = 0;
            memcpy(operand, code + length, patterns[i].operand_size);
            *pc += length + patterns[i].operand_size;
            return &patterns[i];
        }
    }
    return NULL;
}

static bool read_constant(const LidElf *elf, uint64_t pc, LidConstant *constant)
{
    const struct Pattern *insn;
    const uint8_t *text;
    bool known = false;
    uint64_t operand;
    size_t size;

    for (int i = 0; i < MAX_STEPS && (insn = decode(elf, &pc, &operand)); i++) {
        switch (insn->effect) {
        case NOTHING:
            break;
        case RETURN:
            return known;
        case JUMP:
            pc += insn->operand_size == 1 ? (int8_t)operand : (int32_t)operand;
            break;
        case LOAD_NUMBER:
            *constant = (LidConstant) { .number = operand };
            known = true;
            break;
        case LOAD_STRING:
            text = lid_elf_at(elf, pc + (int32_t)operand, &size);
            *constant = (LidConstant) { .string = (const char *)text };
            known = text && memchr(text, 0, size);
            break;
        }
    }
    return false;
}

static uint64_t plt_slot(const uint8_t *code, uint64_t address)
{
    size_t at = memcmp(code, ENDBR64, 4) ? 0 : 4;
    int32_t displacement;

    at += code[at] == 0xf2;                     /* bnd */
    if (memcmp(code + at, "\xff\x25", 2)) {     /* jmp *n(%rip) */
        return 0;
    }
    memcpy(&displacement, code + at + 2, sizeof(displacement));
    return address + at + 6 + displacement;
}

const GuestMachine guest_machine = {
    .name = "x86-64",
    .abi = &lid_abi_x86_64,
    .address_bits = 47,
    .loader = "/lib64/ld-linux-x86-64.so.2",
    .stock_name = "qemu-x86_64",
    .installed_name = "qemu-lid-x86_64",
    .compat_machine = EM_386,
    .compat_name = "qemu-lid-i386",
    .read_constant = read_constant,
    .plt_slot = plt_slot,
    .plt_entry_size = 11,
};
