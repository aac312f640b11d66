/*
 * The layout of a compiled LID
 *
 * A header, then tables of fixed-width little-endian records, each table
 * aligned to 8 bytes. Records refer to each other by index and to strings by
 * offset, so the file is used where it is mapped. String 0 is "".
 *
 * Users keep these files: a change of layout or meaning needs a new
 * LID_FORMAT_VERSION, and the reader must still open the earlier ones.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_FORMAT_FORMAT_H
#define LID_FORMAT_FORMAT_H

#include <stdint.h>

#define LID_MAGIC "\177LID\r\n\032\n"
#define LID_MAGIC_STEM 4        /* what is left if line endings are converted */
#define LID_FORMAT_VERSION 2
#define LID_NONE UINT32_MAX     /* an index that refers to nothing */
#define LID_MAX_PARAMS 64
#define LID_MAX_STACK_BYTES 4096 /* of all by-value arguments of one call */
#define LID_MAX_CASES 256       /* of one function */
#define LID_MAX_STRUCT_BYTES 65536
#define LID_MAX_NESTING 32      /* of callbacks and structs within others */
#define LID_GUEST_MACHINE 62    /* EM_X86_64 */
#define LID_GUEST_GPRS 6        /* that hold arguments */
#define LID_GUEST_FPRS 8

typedef enum LidTableId {
    LID_TABLE_LIBRARIES,
    LID_TABLE_STRINGS,          /* sonames first, near the header */
    LID_TABLE_SYMBOLS,
    LID_TABLE_BUCKETS,          /* uint32_t: the name hash of the symbols */
    LID_TABLE_STUBS,
    LID_TABLE_VALUES,
    LID_TABLE_CASES,
    LID_TABLE_SHADOWS,
    LID_TABLE_SLOTS,
    LID_TABLE_ALIASES,          /* a header of format 1 ends before this */
    LID_TABLE_TRAITS,
    LID_TABLE_TERMS,
    LID_TABLE_COUNT,
} LidTableId;

typedef struct LidTable {
    uint32_t offset;
    uint32_t count;
} LidTable;

typedef struct LidHeader {
    char magic[8];
    uint32_t format_version;
    uint32_t guest_machine;     /* EM_*: the ABI that the stubs describe */
    uint64_t size;
    uint64_t checksum;          /* of everything after this field */
    LidTable tables[LID_TABLE_COUNT];
} LidHeader;

/*
 * With neither STATEFUL nor STATELESS, the host must have every described
 * symbol that the guest's copy has, and other exports run in the guest.
 */
typedef enum LidLibraryFlags {
    LID_LIBRARY_STATEFUL = 1 << 0,      /* every export must be described */
    LID_LIBRARY_STATELESS = 1 << 1,     /* passes function by function */
    LID_LIBRARY_OPT_IN = 1 << 2,        /* not part of "-lid auto" */
    LID_LIBRARY_OWN_THREADS = 1 << 3,   /* its threads never call the guest */
    LID_LIBRARY_VARIANT = 1 << 4,       /* made from another, by renaming */
} LidLibraryFlags;

typedef struct LidLibrary {
    uint32_t soname;
    uint32_t flags;
    uint32_t group;             /* string; libraries of a group share it */
    uint32_t version_symbol;    /* returns a constant, or LID_NONE */
    uint32_t package;           /* string: what installs the host's copy */
    uint32_t first_symbol;
    uint32_t symbol_count;
} LidLibrary;

/* Another soname of a library. Here and there, '*' stands for any text. */
typedef struct LidAlias {
    uint32_t soname;
    uint32_t library;
} LidAlias;

/* Something in which two builds of a library must agree. */
typedef struct LidTrait {
    uint32_t library;
    uint32_t name;
    uint32_t first_term;
    uint32_t term_count;
} LidTrait;

/* docs/lid-reference.md has what each means, under its attribute's name. */
typedef enum LidTermKind {
    /* Where the values come from. */
    LID_TERM_NUMBER,            /* call(): @number is the result's size */
    LID_TERM_STRING,            /* call() */
    LID_TERM_OUTPUTS,           /* call(): @number counts the pointers */
    LID_TERM_EACH,
    LID_TERM_TEXT,
    LID_TERM_EXPORTS,
    LID_TERM_DISPATCHED,
    LID_TERM_NEWEST_VERSION,
    LID_TERM_WITH,
    LID_TERM_FROM,
    /* What is kept of them. */
    LID_TERM_WORDS,
    LID_TERM_QUOTED,
    LID_TERM_ONLY,
    LID_TERM_IGNORE,
    /* What a difference means. */
    LID_TERM_AT_LEAST,
    LID_TERM_AFFECTS,
    LID_TERM_BRIDGE,
    LID_TERM_MODULES,
    /* More sources. */
    LID_TERM_FILE_VERSION,
    LID_TERM_SETTING,           /* call() with an integer and a pointer */
    LID_TERM_KIND_COUNT,
} LidTermKind;

typedef struct LidTerm {
    uint32_t kind;
    uint32_t text;              /* string */
    int64_t number;
} LidTerm;

typedef enum LidSymbolFlags {
    LID_SYMBOL_VARIABLE = 1 << 0,       /* the host uses the guest's copy */
    LID_SYMBOL_GUEST = 1 << 1,          /* runs in the guest; const variables */
    LID_SYMBOL_UNSUPPORTED = 1 << 2,    /* a call stops the program */
    LID_SYMBOL_LEAF = 1 << 3,
    LID_SYMBOL_PURE = 1 << 4,           /* a leaf that leaves errno alone */
    LID_SYMBOL_EXACT = 1 << 5,          /* a pure leaf that may decline */
    LID_SYMBOL_EXP_TIES = 1 << 6,       /* declines if lid_is_exp_tie() */
    LID_SYMBOL_VETO = 1 << 7,           /* emulate if the program imports it */
    LID_SYMBOL_MIRROR = 1 << 8,         /* a variable; its stub is its type */
    LID_SYMBOL_GUEST_ON_ARM = 1 << 9,   /* an AArch64 guest runs its own */
} LidSymbolFlags;

typedef struct LidSymbol {
    uint32_t name;
    uint32_t version;           /* string; "" stands for every version */
    uint32_t flags;
    uint32_t stub;              /* LID_NONE if never called natively */
    uint32_t via;               /* string: the va_list twin to call instead */
    uint32_t first_case;
    uint32_t case_count;
    uint32_t next;              /* a later one in its bucket, or LID_NONE */
} LidSymbol;

/* A call whose argument @param equals @value uses this stub instead. */
typedef struct LidCase {
    int64_t value;
    uint32_t param;
    uint32_t stub;
} LidCase;

typedef enum LidStubFlags {
    LID_STUB_VARIADIC = 1 << 0,
} LidStubFlags;

/*
 * A signature: values[first_value] is the result, the parameters follow.
 * They refer only to earlier stubs.
 */
typedef struct LidStub {
    uint32_t first_value;
    uint16_t param_count;
    uint16_t flags;
    /* What the named parameters and a hidden result pointer take up. */
    uint16_t gpr_count;
    uint16_t fpr_count;
    uint32_t stack_size;        /* a multiple of 8 */
} LidStub;

typedef enum LidKind {
    LID_VOID,
    LID_UNSIGNED,
    LID_SIGNED,
    LID_FLOAT,
    LID_POINTER,
    LID_AGGREGATE,              /* a struct, union or complex, by value */
    LID_VA_LIST,
    LID_CALLBACK,               /* @ref is its stub */
    LID_CALLBACK_OUT,           /* points to a callback; @ref is its stub */
    LID_SHADOW,                 /* points to a struct; @ref is its shadow */
    LID_SHADOW_OUT,             /* the same, for one that the callee fills */
    LID_IN_PLACE,               /* the same, for one that cannot be copied */
    LID_KIND_COUNT,
} LidKind;

typedef enum LidValueFlags {
    LID_VALUE_CONST = 1 << 0,   /* what it points to is not written */
    LID_VALUE_STRING = 1 << 1,
    LID_VALUE_PATH = 1 << 2,
    LID_VALUE_FD = 1 << 3,
    LID_VALUE_RANGE = 1 << 4,   /* parameter @ref is its size in bytes */
    LID_VALUE_PRINTF = 1 << 5,  /* the format that types the "..." */
    LID_VALUE_OUT = 1 << 6,     /* points to one result of @ref bytes */
} LidValueFlags;

typedef enum LidPlaceKind {
    LID_PLACE_NONE,
    LID_PLACE_GPR,              /* the nth integer argument/result register */
    LID_PLACE_FPR,
    LID_PLACE_STACK,            /* the whole value, from the nth 8-byte slot */
    LID_PLACE_MEMORY,           /* a result, through the hidden pointer */
} LidPlaceKind;

typedef struct LidPlace {
    uint16_t kind;
    uint16_t index;
} LidPlace;

typedef struct LidValue {
    uint8_t kind;
    uint8_t flags;
    uint8_t align;
    uint8_t float_size;         /* 4 or 8 if it (or its OUT) is only floats */
    uint32_t size;
    uint32_t ref;
    LidPlace guest[2];          /* where the guest has each 8 bytes of it */
} LidValue;

/* A struct whose function pointers are typed. The host gets a copy. */
typedef struct LidShadow {
    uint32_t size;
    uint32_t first_slot;
    uint32_t slot_count;
} LidShadow;

/* Only in place: the slot points to a struct, and the rest is its shadow. */
#define LID_SLOT_SHADOW 0x80000000u

typedef struct LidSlot {
    uint32_t offset;
    uint32_t stub;
} LidSlot;

#endif
