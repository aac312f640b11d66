/*
 * What the code generator knows of an instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_X86_64_DETAIL_H
#define TARGET_I386_REGIONS_X86_64_DETAIL_H

#include "tcg/x86_64/regions/encoding.h"
#include "tcg/x86_64/regions/features.h"

/* The places in an encoding that can name a general register. */
typedef enum Field {
    FIELD_REG,                  /* or the opcode's low bits */
    FIELD_RM,
    FIELD_VVVV,
    FIELD_COUNT
} Field;

enum { READS = 1, WRITES = 2 };

typedef enum Form {
    FORM_BARE,
    FORM_IN_OPCODE,
    FORM_MODRM,
} Form;

/* An instruction, in terms of the guest's registers. */
typedef struct Encoding {
    Opcode op;                  /* without VEX.vvvv */
    uint8_t form;
    Reg fields[FIELD_COUNT];
    uint8_t access[FIELD_COUNT];    /* 0 if it is no general register */
    uint8_t immediate_size;
    uint64_t immediate;

    bool has_memory;
    Operand memory;
    /* All of the operand's address, if it has neither base nor index. */
    uint64_t address;
    uint8_t segment;            /* R_FS, R_GS or 0 */
    bool has_vector_index;

    bool has_high_byte;         /* so it cannot take a REX prefix */
    bool rm_may_be_memory;      /* it would then read the same bytes */
    bool may_fault;
} Encoding;

/* What else is done for an instruction whose flow is FLOW_NEXT. */
typedef enum Kind {
    KIND_COPY,
    KIND_NOP,
    KIND_PUSH,
    KIND_POP,
    KIND_LEAVE,
    KIND_X87,                   /* it sets the x87's instruction pointer */
    KIND_FLDCW,
    KIND_FNSTCW,
    KIND_LDMXCSR,
} Kind;

typedef struct InsnDetail {
    Encoding encoding;
    uint8_t kind;
    uint8_t units;              /* those that it must claim */
    bool needs_long_branch;     /* as an earlier try has shown */
    uint32_t offset;            /* of its host code */
} InsnDetail;

#endif
