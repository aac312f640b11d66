/*
 * The host's vector instructions, in their 128-bit VEX forms
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_VECTOR_OPCODES_H
#define TARGET_ARM_REGIONS_VECTOR_OPCODES_H

#include "tcg/x86_64/regions/encoding.h"

#define VEX_0F (OP_VEX | OP_0F)
#define VEX_66 (OP_VEX | OP_66 | OP_0F)
#define VEX_38 (OP_VEX | OP_66 | OP_0F38)
#define VEX_3A (OP_VEX | OP_66 | OP_0F3A)

enum {
    /* Floating point. These take the prefix of a size and shape. */
    CVT_FROM_INT = VEX_0F | 0x2a,
    CVT_TO_INT = VEX_0F | 0x2c,
    UCOMIS = VEX_0F | 0x2e,
    COMIS = VEX_0F | 0x2f,
    MOVMSKP = VEX_0F | 0x50,
    SQRTP = VEX_0F | 0x51,
    ADDP = VEX_0F | 0x58,
    MULP = VEX_0F | 0x59,
    CVT_SIZE = VEX_0F | 0x5a,
    CVTDQ2PS = VEX_0F | 0x5b,
    SUBP = VEX_0F | 0x5c,
    MINP = VEX_0F | 0x5d,
    DIVP = VEX_0F | 0x5e,
    MAXP = VEX_0F | 0x5f,
    CMPP = VEX_0F | 0xc2,
    SHUFPS = VEX_0F | 0xc6,

    MOVDDUP = VEX_0F | OP_F2 | 0x12,
    CVTTPS2DQ = VEX_0F | OP_F3 | 0x5b,
    MOVDQU = VEX_0F | OP_F3 | 0x6f,
    MOVQ = VEX_0F | OP_F3 | 0x7e,
    MOVDQU_OUT = VEX_0F | OP_F3 | 0x7f,

    PACKSSWB = VEX_66 | 0x63,
    PACKUSWB = VEX_66 | 0x67,
    PACKSSDW = VEX_66 | 0x6b,
    PUNPCKLQDQ = VEX_66 | 0x6c,
    PUNPCKHQDQ = VEX_66 | 0x6d,
    MOVD_IN = VEX_66 | 0x6e,
    PSHUFD = VEX_66 | 0x70,
    PSHIFTW = VEX_66 | 0x71,
    PSHIFTQ = VEX_66 | 0x73,
    MOVD_OUT = VEX_66 | 0x7e,
    PINSRW = VEX_66 | 0xc4,
    MOVQ_OUT = VEX_66 | 0xd6,
    PAND = VEX_66 | 0xdb,
    PANDN = VEX_66 | 0xdf,
    POR = VEX_66 | 0xeb,
    PMULHW = VEX_66 | 0xe5,
    PXOR = VEX_66 | 0xef,
    PMULUDQ = VEX_66 | 0xf4,
    PMADDWD = VEX_66 | 0xf5,

    PSHUFB = VEX_38 | 0x00,
    PMULHRSW = VEX_38 | 0x0b,
    CVTPH2PS = VEX_38 | 0x13,
    PTEST = VEX_38 | 0x17,
    PMOVSXBW = VEX_38 | 0x20,
    PMULDQ = VEX_38 | 0x28,
    PACKUSDW = VEX_38 | 0x2b,
    PMOVZXBW = VEX_38 | 0x30,
    PSRLV = VEX_38 | 0x45,
    PSRAV = VEX_38 | 0x46,
    PSLLV = VEX_38 | 0x47,
    FMADD231P = VEX_38 | 0xb8,
    AESIMC = VEX_38 | 0xdb,
    AESENC = VEX_38 | 0xdc,
    AESENCLAST = VEX_38 | 0xdd,
    AESDEC = VEX_38 | 0xde,
    AESDECLAST = VEX_38 | 0xdf,

    PBLENDD = VEX_3A | 0x02,
    ROUNDPS = VEX_3A | 0x08,
    PALIGNR = VEX_3A | 0x0f,
    PEXTRB = VEX_3A | 0x14,
    PEXTRW = VEX_3A | 0x15,
    PEXTRD = VEX_3A | 0x16,
    CVTPS2PH = VEX_3A | 0x1d,
    PINSRB = VEX_3A | 0x20,
    INSERTPS = VEX_3A | 0x21,
    PINSRD = VEX_3A | 0x22,
    PCLMULQDQ = VEX_3A | 0x44,
    BLENDVPS = VEX_3A | 0x4a,
    PBLENDVB = VEX_3A | 0x4c,

    /* These have no VEX form. */
    SHA256RNDS2 = OP_0F38 | 0xcb,
    SHA256MSG1 = OP_0F38 | 0xcc,
    SHA256MSG2 = OP_0F38 | 0xcd,
    SHA1RNDS4 = OP_0F3A | 0xcc,
};

/* Operations that have an opcode for each size of lane, or for some. */
typedef enum Lanewise {
    LANE_ADD,
    LANE_SUB,
    LANE_MUL,
    LANE_ABS,
    LANE_EQUAL,
    LANE_GREATER,
    LANE_AVERAGE,
    LANE_BROADCAST,
    LANE_ZIP_LOW,
    LANE_ZIP_HIGH,
    /* The unsigned form follows each of these. */
    LANE_MAX,
    LANE_MIN = LANE_MAX + 2,
    LANE_SATURATING_ADD = LANE_MIN + 2,
    LANE_SATURATING_SUB = LANE_SATURATING_ADD + 2,
    LANEWISE_COUNT = LANE_SATURATING_SUB + 2
} Lanewise;

#endif
