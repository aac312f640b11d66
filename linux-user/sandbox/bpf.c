/*
 * Classic BPF, as seccomp allows it
 *
 * The rules are those of the kernel's bpf_check_classic() and
 * seccomp_check_filter().
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "linux-user/sandbox/bpf.h"

static bool is_valid_arithmetic(const struct sock_filter *insn)
{
    bool is_constant = BPF_SRC(insn->code) == BPF_K;

    switch (BPF_OP(insn->code)) {
    case BPF_ADD:
    case BPF_SUB:
    case BPF_MUL:
    case BPF_AND:
    case BPF_OR:
    case BPF_XOR:
        return true;
    case BPF_DIV:
        return !is_constant || insn->k;
    case BPF_LSH:
    case BPF_RSH:
        return !is_constant || insn->k < 32;
    default:
        return insn->code == (BPF_ALU | BPF_NEG);
    }
}

/* @rest instructions follow this one. */
static bool is_valid_insn(const struct sock_filter *insn, size_t rest)
{
    switch (insn->code) {
    case BPF_LD | BPF_W | BPF_ABS:
        return insn->k < sizeof(struct seccomp_data) && insn->k % 4 == 0;
    case BPF_LD | BPF_MEM:
    case BPF_LDX | BPF_MEM:
    case BPF_ST:
    case BPF_STX:
        return insn->k < BPF_MEMWORDS;
    case BPF_JMP | BPF_JA:
        return insn->k < rest;
    case BPF_LD | BPF_W | BPF_LEN:
    case BPF_LDX | BPF_W | BPF_LEN:
    case BPF_LD | BPF_IMM:
    case BPF_LDX | BPF_IMM:
    case BPF_MISC | BPF_TAX:
    case BPF_MISC | BPF_TXA:
    case BPF_RET | BPF_K:
    case BPF_RET | BPF_A:
        return true;
    }
    if (insn->code > UINT8_MAX) {
        return false;
    }
    if (BPF_CLASS(insn->code) == BPF_ALU) {
        return is_valid_arithmetic(insn);
    }
    return BPF_CLASS(insn->code) == BPF_JMP && BPF_OP(insn->code) >= BPF_JEQ &&
           BPF_OP(insn->code) <= BPF_JSET && insn->jt < rest && insn->jf < rest;
}

/* No path may load a word of memory that it has not stored. */
static bool stores_before_loading(const struct sock_filter *code, size_t length)
{
    g_autofree uint16_t *missing_at = g_new0(uint16_t, length);
    uint16_t missing = UINT16_MAX;

    for (size_t pc = 0; pc < length; pc++) {
        const struct sock_filter *insn = &code[pc];

        missing |= missing_at[pc];
        if (insn->code == BPF_ST || insn->code == BPF_STX) {
            missing &= ~(1 << insn->k);
        } else if (insn->code == (BPF_LD | BPF_MEM) ||
                   insn->code == (BPF_LDX | BPF_MEM)) {
            if (missing >> insn->k & 1) {
                return false;
            }
        } else if (BPF_CLASS(insn->code) == BPF_JMP) {
            bool always = BPF_OP(insn->code) == BPF_JA;

            missing_at[pc + 1 + (always ? insn->k : insn->jt)] |= missing;
            missing_at[pc + 1 + (always ? insn->k : insn->jf)] |= missing;
            missing = 0;
        }
    }
    return true;
}

bool bpf_is_valid(const struct sock_filter *code, size_t length)
{
    for (size_t pc = 0; pc < length; pc++) {
        if (!is_valid_insn(&code[pc], length - pc - 1)) {
            return false;
        }
    }
    return length && BPF_CLASS(code[length - 1].code) == BPF_RET &&
           stores_before_loading(code, length);
}

static uint32_t calculate(int operation, uint32_t a, uint32_t b)
{
    switch (operation) {
    case BPF_ADD:
        return a + b;
    case BPF_SUB:
        return a - b;
    case BPF_MUL:
        return a * b;
    case BPF_DIV:
        return a / b;
    case BPF_AND:
        return a & b;
    case BPF_OR:
        return a | b;
    case BPF_XOR:
        return a ^ b;
    case BPF_LSH:
        return a << (b & 31);
    case BPF_RSH:
        return a >> (b & 31);
    default:
        return -a;
    }
}

static uint32_t jump_length(const struct sock_filter *insn, uint32_t a,
                            uint32_t b)
{
    switch (BPF_OP(insn->code)) {
    case BPF_JEQ:
        return a == b ? insn->jt : insn->jf;
    case BPF_JGT:
        return a > b ? insn->jt : insn->jf;
    case BPF_JGE:
        return a >= b ? insn->jt : insn->jf;
    case BPF_JSET:
        return a & b ? insn->jt : insn->jf;
    default:
        return insn->k;
    }
}

static uint32_t load(const struct sock_filter *insn, const uint32_t *memory,
                     const struct seccomp_data *data)
{
    switch (BPF_MODE(insn->code)) {
    case BPF_ABS:
        return ldl_he_p((const char *)data + insn->k);
    case BPF_MEM:
        return memory[insn->k];
    case BPF_LEN:
        return sizeof(*data);
    default:
        return insn->k;
    }
}

uint32_t bpf_run(const struct sock_filter *insn,
                 const struct seccomp_data *data)
{
    uint32_t a = 0, x = 0, memory[BPF_MEMWORDS] = { 0 };

    for (;; insn++) {
        uint32_t operand = BPF_SRC(insn->code) == BPF_X ? x : insn->k;

        switch (BPF_CLASS(insn->code)) {
        case BPF_LD:
            a = load(insn, memory, data);
            break;
        case BPF_LDX:
            x = load(insn, memory, data);
            break;
        case BPF_ST:
            memory[insn->k] = a;
            break;
        case BPF_STX:
            memory[insn->k] = x;
            break;
        case BPF_ALU:
            if (BPF_OP(insn->code) == BPF_DIV && !operand) {
                return 0;
            }
            a = calculate(BPF_OP(insn->code), a, operand);
            break;
        case BPF_JMP:
            insn += jump_length(insn, a, operand);
            break;
        case BPF_RET:
            return BPF_RVAL(insn->code) == BPF_A ? a : insn->k;
        default:
            a = x = BPF_MISCOP(insn->code) == BPF_TAX ? a : x;
        }
    }
}
