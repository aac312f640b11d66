/*
 * Reading the dynamic section of an untrusted 64-bit ELF file
 *
 * Only program headers are used, as in the dynamic loader, and every access
 * is checked against the size of the file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_ELF_ELF_H
#define LID_ELF_ELF_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct LidElf LidElf;

typedef enum LidElfKind {
    LID_ELF_FUNCTION,
    LID_ELF_IFUNC,
    LID_ELF_VARIABLE,
    LID_ELF_OTHER,
} LidElfKind;

typedef struct LidElfSymbol {
    const char *name;
    const char *version;        /* NULL if it has none */
    bool is_default;            /* what a link against the file would pick */
    LidElfKind kind;
    uint64_t address;           /* before relocation */
    uint64_t size;
} LidElfSymbol;

/* A word that the dynamic loader fills with the address of a symbol. */
typedef struct LidElfImport {
    const char *name;
    uint64_t slot;              /* before relocation */
    int64_t addend;
    bool is_defined;            /* by this file too */
    bool is_only_called;        /* through the PLT */
} LidElfImport;

typedef struct LidElfSegment {
    uint64_t address;
    uint64_t offset;
    uint64_t file_size;
    uint64_t memory_size;
    bool executable;
    bool writable;
} LidElfSegment;

typedef struct LidElfInfo {
    uint16_t machine;
    const char *soname;         /* NULL if it has none */
    const char *interpreter;
    const char *run_path;
    const uint8_t *build_id;    /* NULL if it has none */
    size_t build_id_size;
    GPtrArray *needed;          /* const char * */
    GPtrArray *versions;        /* const char *: those that it defines */
    GArray *segments;           /* LidElfSegment */
    uint64_t start, end;        /* of all the segments */
    uint64_t relro_start, relro_end;
    uint64_t init_array, init_array_size;
    uint64_t fini, fini_array, fini_array_size;
} LidElfInfo;

/* These return NULL for anything but a little-endian ELF64 program or DSO. */
LidElf *lid_elf_new(GBytes *bytes);
LidElf *lid_elf_from_fd(int fd);
LidElf *lid_elf_open(const char *path);
void lid_elf_free(LidElf *elf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidElf, lid_elf_free)

const LidElfInfo *lid_elf_info(const LidElf *elf);
GBytes *lid_elf_bytes(const LidElf *elf);

/* Returns the file's bytes at @address and how many follow, or NULL. */
const uint8_t *lid_elf_at(const LidElf *elf, uint64_t address, size_t *size);

/*
 * Gives the word at @address as the loader would leave it, with the file at
 * @bias. Returns false if that depends on another object or on running code.
 */
bool lid_elf_word(const LidElf *elf, uint64_t bias, uint64_t address,
                  uint64_t *word);

/* Iterators: start with *@cursor zero, and stop when they return false. */
bool lid_elf_next_export(const LidElf *elf, size_t *cursor,
                         LidElfSymbol *symbol);
bool lid_elf_next_import(const LidElf *elf, size_t *cursor,
                         LidElfImport *import);

/* Goes through the versions of one export. */
bool lid_elf_next_named(const LidElf *elf, const char *name, size_t *cursor,
                        LidElfSymbol *symbol);

/* Finds the default version of an export. */
bool lid_elf_find(const LidElf *elf, const char *name, LidElfSymbol *symbol);

/* Whether the file leaves @name undefined, for another to define. */
bool lid_elf_needs(const LidElf *elf, const char *name);

/* Tells the linker's own symbols and private versions from the interface. */
bool lid_elf_is_public(const LidElfSymbol *symbol);

#endif
