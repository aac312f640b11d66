/*
 * Looks ahead to see whether code overwrites the flags unread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define LOOKAHEAD_INSNS 6

typedef enum FlagUse {
    FLAGS_NEEDED,   /* read, visible to a fault handler, or unknown */
    FLAGS_KEPT,
    FLAGS_OVERWRITTEN,
} FlagUse;

static int modrm_length(const uint8_t *modrm)
{
    int mod = *modrm >> 6, base = *modrm & 7, length = 1;

    if (mod == 3) {
        return length;
    }
    if (base == 4) {
        base = modrm[length++] & 7;
    }
    return length + (mod == 1 ? 1 : mod == 2 || base == 5 ? 4 : 0);
}

/* ADC and SBB are the two of the eight that read a flag. */
static FlagUse arithmetic_flag_use(int operation)
{
    return operation == 2 || operation == 3 ? FLAGS_NEEDED : FLAGS_OVERWRITTEN;
}

/* Advances @code past an instruction that keeps the flags. */
static FlagUse classify_insn(const uint8_t **code)
{
    const uint8_t *p = *code;
    bool rex_w = false, in_registers;
    int opcode;

    if ((*p & 0xf0) == 0x40) {
        rex_w = *p++ & 8;
    }
    opcode = *p++;
    if (opcode == 0x0f) {
        opcode = 0x100 | *p++;
    }
    in_registers = *p >> 6 == 3;

    switch (opcode) {
    case 0x00 ... 0x3f:
        if ((opcode & 7) < 4 ? in_registers : (opcode & 7) < 6) {
            return arithmetic_flag_use(opcode >> 3);
        }
        return FLAGS_NEEDED;
    case 0x80: case 0x81: case 0x83:
        return in_registers ? arithmetic_flag_use(*p >> 3 & 7) : FLAGS_NEEDED;
    case 0x84: case 0x85:                   /* TEST */
        return in_registers ? FLAGS_OVERWRITTEN : FLAGS_NEEDED;
    case 0xa8: case 0xa9:                   /* TEST */
        return FLAGS_OVERWRITTEN;
    case 0xf6: case 0xf7:                   /* TEST */
        return *p >> 3 == 0xc0 >> 3 ? FLAGS_OVERWRITTEN : FLAGS_NEEDED;
    case 0xc1:                              /* SHL, SHR, SAR */
        return *p >= 0xe0 && (p[1] & 31) ? FLAGS_OVERWRITTEN : FLAGS_NEEDED;
    case 0x69: case 0x6b: case 0x1af:       /* IMUL */
        return in_registers ? FLAGS_OVERWRITTEN : FLAGS_NEEDED;
    case 0xff:                              /* INC and DEC only pass CF on */
        *code = p + 1;
        return *p >> 4 == 0xc ? FLAGS_KEPT : FLAGS_NEEDED;
    case 0x63: case 0x88 ... 0x8b:          /* MOV */
    case 0x1b6: case 0x1b7: case 0x1be: case 0x1bf:
        *code = p + 1;
        return in_registers ? FLAGS_KEPT : FLAGS_NEEDED;
    case 0xb8 ... 0xbf:                     /* MOV */
        *code = p + (rex_w ? 8 : 4);
        return FLAGS_KEPT;
    case 0x8d: case 0x11f:                  /* LEA, NOP */
        *code = p + modrm_length(p);
        return in_registers ? FLAGS_NEEDED : FLAGS_KEPT;
    default:
        return FLAGS_NEEDED;
    }
}

/*
 * Reads only the block's own page, with which the block is invalidated. A
 * checked block is not, and may depend only on its own bytes.
 */
static bool flags_are_dead_at(DisasContext *s, vaddr target)
{
    const uint8_t *code, *last;
    FlagUse use = FLAGS_KEPT;

    if (!technique_on(TECHNIQUE_DEAD_FLAGS) || !s->base.host_addr[0] ||
        !translator_is_same_page(&s->base, target) || block_is_checked(s)) {
        return false;
    }
    code = s->base.host_addr[0] + (target - s->base.pc_first);
    last = code + (~target & ~TARGET_PAGE_MASK) - X86_MAX_INSN_LENGTH;
    for (int i = 0; i < LOOKAHEAD_INSNS && use == FLAGS_KEPT && code <= last;
         i++) {
        use = classify_insn(&code);
    }
    return use == FLAGS_OVERWRITTEN;
}
