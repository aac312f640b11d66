/*
 * Fixed rearrangements on AArch64. Each is written out byte by byte, and then
 * matched against the permutations that the host has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* For each byte of the result, a byte of a (0 to 15) or of b (16 to 31). */
typedef struct SsePattern {
    uint8_t bytes[16];
} SsePattern;

/* The source of element @i, counting on from a's elements to b's. */
static int sse_shuffle_source(SseDesc desc, int i)
{
    int count = 16 >> desc.vece, half = count / 2, imm = desc.imm;

    switch (desc.op) {
    case SSE_SHUFFLE:
        return extract32(imm, i * half, half) + (i < half ? 0 : count);
    case SSE_SHUFFLE_LOW:
        return count + (i < 4 ? extract32(imm, i * 2, 2) : i);
    case SSE_SHUFFLE_HIGH:
        return count + (i < 4 ? i : 4 + extract32(imm, i * 2 - 8, 2));
    case SSE_BLEND:
        return i + extract32(imm, i, 1) * count;
    case SSE_COPY_ELEMENT:
        return i == extract32(imm, 4, 2) ? count + extract32(imm, 6, 2) : i;
    case SSE_UNPACK_LOW:
        return i / 2 + i % 2 * count;
    case SSE_UNPACK_HIGH:
        return half + i / 2 + i % 2 * count;
    case SSE_ALIGN:
        return (i + imm) ^ 16;
    case SSE_BROADCAST:
        return count;
    default:
        g_assert_not_reached();
    }
}

/* The same for a host instruction. @variant is DUP's or EXT's immediate. */
static int a64_permute_source(uint32_t insn, int variant, int count, int i)
{
    switch (insn) {
    case A64_DUP:
        return variant;
    case A64_EXT:
        return i + variant;
    case A64_UZP1:
    case A64_UZP2:
        return i * 2 + (insn == A64_UZP2);
    case A64_ZIP1:
    case A64_ZIP2:
        return i / 2 + i % 2 * count + (insn == A64_ZIP2) * count / 2;
    case A64_TRN1:
    case A64_TRN2:
        return i / 2 * 2 + i % 2 * count + (insn == A64_TRN2);
    default:
        g_assert_not_reached();
    }
}

/* Emits @insn if some choice of its two sources gives @pattern. */
static bool sse_try_permute(TCGContext *s, const SsePattern *pattern,
                            uint32_t insn, MemOp vece, TCGReg d,
                            const TCGReg inputs[2])
{
    int size = 1 << vece, variant = pattern->bytes[0] % 16 / size;
    TCGReg sources[2] = { 0, 0 };

    for (int i = 0; i < 16; i++) {
        int byte = a64_permute_source(insn, variant, 16 / size, i / size) * size
                   + i % size;
        TCGReg input = inputs[pattern->bytes[i] / 16];

        if (byte % 16 != pattern->bytes[i] % 16 ||
            (sources[byte / 16] ?: input) != input) {
            return false;
        }
        sources[byte / 16] = input;
    }
    if (insn == A64_DUP) {
        a64_element(s, insn, vece, d, sources[0], variant);
    } else if (insn == A64_EXT) {
        a64_out(s, insn | variant << 11, d, sources[0],
                sources[1] ?: sources[0]);
    } else {
        a64_sized(s, insn, vece, d, sources[0], sources[1]);
    }
    return true;
}

/* Emits a copy of input @base with one element replaced, if that will do. */
static bool sse_try_replace(TCGContext *s, const SsePattern *pattern,
                            MemOp vece, TCGReg d, const TCGReg inputs[2],
                            int base)
{
    int size = 1 << vece, to = -1, from;

    for (int i = 0; i < 16; i++) {
        if (inputs[pattern->bytes[i] / 16] != inputs[base] ||
            pattern->bytes[i] % 16 != i) {
            if (to >= 0 && to != i / size) {
                return false;
            }
            to = i / size;
        }
    }
    from = pattern->bytes[to * size];
    for (int i = 0; i < size; i++) {
        if (from % size || pattern->bytes[to * size + i] != from + i) {
            return false;
        }
    }
    a64_move(s, d, inputs[base]);
    a64_copy_element(s, vece, d, to, inputs[from / 16], from % 16 / size);
    return true;
}

static void sse_out_table(TCGContext *s, const SsePattern *pattern, TCGReg d,
                          const TCGReg inputs[2])
{
    uint64_t low = ldq_le_p(pattern->bytes);
    uint64_t high = ldq_le_p(pattern->bytes + 8);
    uint64_t of_b = dup_const(MO_8, 16);

    if (inputs[0] == inputs[1]) {
        a64_literal(s, d, low & ~of_b, high & ~of_b);
        a64_out(s, A64_TBL1, d, inputs[0], d);
    } else {
        a64_literal(s, d, low, high);
        a64_move(s, SSE_T1, inputs[0]);
        a64_move(s, SSE_T0, inputs[1]);
        a64_out(s, A64_TBL2, d, SSE_T1, d);
    }
}

static void sse_out_shuffle(TCGContext *s, SseDesc desc, TCGReg d,
                            TCGReg a, TCGReg b)
{
    static const uint32_t permutes[] = {
        A64_DUP, A64_ZIP1, A64_ZIP2, A64_UZP1, A64_UZP2, A64_TRN1, A64_TRN2
    };
    const TCGReg inputs[2] = { a, b };
    int size = 1 << desc.vece;
    SsePattern pattern;

    for (int i = 0; i < 16; i++) {
        pattern.bytes[i] = sse_shuffle_source(desc, i / size) * size + i % size;
    }
    /* This also takes a plain copy, so some element differs from here on. */
    if (sse_try_permute(s, &pattern, A64_EXT, MO_8, d, inputs)) {
        return;
    }
    for (int vece = MO_64; vece >= desc.vece; vece--) {
        for (int i = 0; i < ARRAY_SIZE(permutes); i++) {
            if (sse_try_permute(s, &pattern, permutes[i], vece, d, inputs)) {
                return;
            }
        }
    }
    for (int vece = MO_64; vece >= desc.vece; vece--) {
        if (sse_try_replace(s, &pattern, vece, d, inputs, 0) ||
            sse_try_replace(s, &pattern, vece, d, inputs, 1)) {
            return;
        }
    }
    sse_out_table(s, &pattern, d, inputs);
}
