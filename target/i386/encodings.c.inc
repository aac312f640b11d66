/*
 * Undefined and unusual encodings that QEMU's decoder lets through.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define PREFIX_REP_ANY (PREFIX_REPZ | PREFIX_REPNZ)

static uint8_t insn_byte(DisasContext *s, vaddr at)
{
    return translator_ldub(cpu_env(tcg_ctx->cpu), &s->base, at);
}

/* Returns the opcode map's number in the high byte, and the opcode. */
static int vex_opcode(DisasContext *s)
{
    vaddr at = s->base.pc_next;

    while ((insn_byte(s, at) & ~1) != 0xc4) {
        at++;
    }
    if (insn_byte(s, at) == 0xc5) {
        return 0x100 | insn_byte(s, at + 2);
    }
    return (insn_byte(s, at + 1) & 0x1f) << 8 | insn_byte(s, at + 3);
}

static bool vex_is_undefined(DisasContext *s, X86DecodedInsn *decode)
{
    for (int i = 0; i < 3; i++) {
        if (decode->op[i].unit == X86_OP_MMX) {
            return true;
        }
    }
    switch (vex_opcode(s)) {
    case 0x138: case 0x13a:                 /* the escapes to other maps */
    case 0x210: case 0x214: case 0x215:     /* blends by XMM0 */
        return true;
    case 0x110:                             /* VMOVSS and VMOVSD loads */
        return s->vex_v && s->modrm >> 6 != 3;
    case 0x113: case 0x17e:                 /* VMOVLPx, VMOVD and VMOVQ */
        return s->vex_l;
    case 0x12b:                             /* MOVNTSS and MOVNTSD */
        return s->prefix & PREFIX_REP_ANY;
    case 0x3f0:                             /* RORX */
        return s->vex_v;
    default:
        return false;
    }
}

static bool encoding_is_undefined(DisasContext *s, X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;

    if ((s->prefix & PREFIX_VEX) && vex_is_undefined(s, decode)) {
        return true;
    }
    if (gen == gen_MOVDQ && decode->b == 0xe7) {
        return !decode->op[0].has_ea;       /* MOVNTQ and MOVNTDQ */
    }
    if (gen == gen_VMOVHPx || (gen == gen_VMOVLPx && decode->b == 0x12)) {
        return true;                        /* MOVHPD and MOVLPD need memory */
    }
    if (!(s->prefix & (PREFIX_DATA | PREFIX_REP_ANY))) {
        return false;
    }
    /* These take no such prefix. The last is MOVNTI. */
    return decode->e.cpuid == X86_FEAT_SHA_NI || gen == gen_EMMS ||
           gen == gen_VZEROUPPER || gen == gen_VZEROALL ||
           (gen == gen_MOV && decode->b == 0xc3);
}

/* Scalar instructions ignore VEX.L, but not all of their emitters do. */
static void ignore_scalar_length(DisasContext *s, X86DecodedInsn *decode)
{
    if (s->vex_l && decode->e.vex_class == 3) {
        s->vex_l = 0;
        for (int i = 0; i < 3; i++) {
            if (decode->op[i].ot == MO_256) {
                decode->op[i].ot = MO_128;
            }
        }
    }
}
