/*
 * SHA-1 and SHA-256 on AArch64, whose instructions order their words otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static void sse_out_reversed(TCGContext *s, TCGReg d, TCGReg n)
{
    a64_sized(s, A64_REV64, MO_32, d, n, 0);
    a64_out(s, A64_EXT | 8 << 11, d, d, d);
}

/* x86 has added E to the first word already. */
static void sse_out_sha1_rounds(TCGContext *s, int stage, TCGReg d,
                                TCGReg a, TCGReg b)
{
    static const uint32_t rounds[] = {
        A64_SHA1C, A64_SHA1P, A64_SHA1M, A64_SHA1P
    };

    sse_out_reversed(s, SSE_T0, a);
    sse_out_reversed(s, SSE_T1, b);
    a64_constant(s, MO_8, d, 0);
    a64_out(s, rounds[stage], SSE_T0, d, SSE_T1);
    sse_out_reversed(s, d, SSE_T0);
}

static void sse_out_halves(TCGContext *s, uint32_t zip, TCGReg d,
                           TCGReg low, TCGReg high)
{
    a64_sized(s, zip, MO_64, d, low, high);
    a64_sized(s, A64_REV64, MO_32, d, d, 0);
}

/* The host does four rounds, which move two's results into C, D, G and H. */
static void sse_out_sha256_rounds(TCGContext *s, TCGReg d, TCGReg cdgh,
                                  TCGReg abef, TCGReg words)
{
    const TCGReg abcd = SSE_T0, efgh = SSE_T1;

    sse_out_halves(s, A64_ZIP2, abcd, abef, cdgh);
    sse_out_halves(s, A64_ZIP1, efgh, abef, cdgh);
    a64_move(s, d, abcd);
    a64_out(s, A64_SHA256H, d, efgh, words);
    a64_out(s, A64_SHA256H2, efgh, abcd, words);
    sse_out_halves(s, A64_ZIP2, d, efgh, d);
}

static void sse_out_sha(TCGContext *s, SseDesc desc, TCGReg d,
                        TCGReg a, TCGReg b, TCGReg c)
{
    switch (desc.op) {
    case SSE_SHA1_ROUNDS:
        sse_out_sha1_rounds(s, desc.imm, d, a, b);
        break;
    case SSE_SHA256_ROUNDS:
        sse_out_sha256_rounds(s, d, a, b, c);
        break;
    case SSE_SHA256_MESSAGE_1:
        a64_move(s, d, a);
        a64_out(s, A64_SHA256SU0, d, b, 0);
        break;
    default:
        /* The host would also add the words that x86 code has added. */
        a64_constant(s, MO_8, SSE_T0, 0);
        a64_sized(s, A64_ZIP2, MO_64, SSE_T1, SSE_T0, b);
        a64_move(s, d, a);
        a64_out(s, A64_SHA256SU1, d, SSE_T0, SSE_T1);
        break;
    }
}
