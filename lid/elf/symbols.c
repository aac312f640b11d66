/*
 * The exports and imports of an untrusted ELF file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include "lid/abi/abi.h"
#include "lid/elf/tables.h"

#define VERSION_HIDDEN 0x8000

static LidElfKind symbol_kind(const Elf64_Sym *entry)
{
    switch (ELF64_ST_TYPE(entry->st_info)) {
    case STT_FUNC:
        return LID_ELF_FUNCTION;
    case STT_GNU_IFUNC:
        return LID_ELF_IFUNC;
    case STT_OBJECT:
        return LID_ELF_VARIABLE;
    default:
        return LID_ELF_OTHER;
    }
}

static bool read_export(const LidElf *elf, size_t index, LidElfSymbol *symbol)
{
    uint16_t version = 0, version_index;
    Elf64_Sym entry;

    if (!READ_ENTRY(elf->symbols, index, &entry) ||
        entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS ||
        ELF64_ST_BIND(entry.st_info) == STB_LOCAL) {
        return false;
    }
    READ_ENTRY(elf->symbol_versions, index, &version);
    version_index = version & ~VERSION_HIDDEN;
    *symbol = (LidElfSymbol) {
        .name = span_string(elf->strings, entry.st_name),
        .version = version_index < elf->version_by_index->len ?
                   elf->version_by_index->pdata[version_index] : NULL,
        .is_default = !(version & VERSION_HIDDEN),
        .kind = symbol_kind(&entry),
        .address = entry.st_value,
        .size = entry.st_size,
    };
    return symbol->name;
}

typedef struct GnuHash {
    uint32_t bucket_count, first_symbol;
    Span buckets, chains;
} GnuHash;

static bool read_gnu_hash(const LidElf *elf, GnuHash *hash)
{
    uint32_t words[4];

    if (!READ_ENTRY(elf->gnu_hash, 0, &words) || !words[0]) {
        return false;
    }
    hash->bucket_count = words[0];
    hash->first_symbol = words[1];
    hash->buckets = span_from(elf->gnu_hash, sizeof(words) + 8ull * words[2],
                              SIZE_MAX);
    hash->chains = span_from(hash->buckets, 4ull * words[0], SIZE_MAX);
    return true;
}

/* Nothing records the size of the symbol table but the hash tables. */
static bool symbol_exists(const LidElf *elf, size_t index)
{
    uint32_t word, start;
    GnuHash hash;

    if (index >= elf->symbols.size / sizeof(Elf64_Sym)) {
        return false;
    }
    if (!read_gnu_hash(elf, &hash)) {
        return READ_ENTRY(elf->sysv_hash, 1, &word) && index < word;
    }
    if (index < hash.first_symbol) {
        return true;
    }
    if (!READ_ENTRY(hash.chains, index - hash.first_symbol, &word)) {
        return false;
    }
    /* It continues a chain, or a bucket starts here. */
    if (index > hash.first_symbol &&
        READ_ENTRY(hash.chains, index - hash.first_symbol - 1, &start) &&
        !(start & 1)) {
        return true;
    }
    for (int low_bit = 0; low_bit < 2; low_bit++) {
        uint32_t bucket = ((word & ~1u) | low_bit) % hash.bucket_count;

        if (READ_ENTRY(hash.buckets, bucket, &start) && start == index) {
            return true;
        }
    }
    return false;
}

bool lid_elf_next_export(const LidElf *elf, size_t *cursor,
                         LidElfSymbol *symbol)
{
    while (symbol_exists(elf, *cursor)) {
        if (read_export(elf, (*cursor)++, symbol)) {
            return true;
        }
    }
    return false;
}

bool lid_elf_next_named(const LidElf *elf, const char *name, size_t *cursor,
                        LidElfSymbol *symbol)
{
    uint32_t wanted = 5381, start, word;
    GnuHash hash;

    if (!read_gnu_hash(elf, &hash)) {
        while (lid_elf_next_export(elf, cursor, symbol)) {
            if (!strcmp(symbol->name, name)) {
                return true;
            }
        }
        return false;
    }
    for (const char *p = name; *p; p++) {
        wanted = wanted * 33 + (uint8_t)*p;
    }
    if (!READ_ENTRY(hash.buckets, wanted % hash.bucket_count, &start) ||
        !start || start < hash.first_symbol) {
        return false;
    }
    for (size_t i = start;
         READ_ENTRY(hash.chains, i - hash.first_symbol, &word); i++) {
        if (i >= *cursor && (word | 1) == (wanted | 1) &&
            read_export(elf, i, symbol) && !strcmp(symbol->name, name)) {
            *cursor = i + 1;
            return true;
        }
        if (word & 1) {
            break;
        }
    }
    return false;
}

bool lid_elf_find(const LidElf *elf, const char *name, LidElfSymbol *symbol)
{
    size_t cursor = 0;

    while (lid_elf_next_named(elf, name, &cursor, symbol)) {
        if (symbol->is_default) {
            return true;
        }
    }
    return false;
}

static bool has_undefined_import(const LidElf *elf, const char *name)
{
    LidElfImport import;
    size_t cursor = 0;

    while (lid_elf_next_import(elf, &cursor, &import)) {
        if (!import.is_defined && !strcmp(import.name, name)) {
            return true;
        }
    }
    return false;
}

bool lid_elf_needs(const LidElf *elf, const char *name)
{
    size_t size = strlen(name) + 1, end = SIZE_MAX;
    Elf64_Sym entry;
    GnuHash hash;

    /* Undefined symbols come before the hashed ones. */
    if (read_gnu_hash(elf, &hash)) {
        end = hash.first_symbol;
    }
    /* The table of a program with no exports does not say where they end. */
    if (end == 1) {
        return has_undefined_import(elf, name);
    }
    for (size_t i = 0; i < end && symbol_exists(elf, i) &&
         READ_ENTRY(elf->symbols, i, &entry); i++) {
        Span text = span_from(elf->strings, entry.st_name, size);

        if (entry.st_shndx == SHN_UNDEF && text.size == size &&
            !memcmp(text.data, name, size)) {
            return true;
        }
    }
    return false;
}

bool lid_elf_next_import(const LidElf *elf, size_t *cursor,
                         LidElfImport *import)
{
    size_t in_first = elf->relocations[0].size / sizeof(Elf64_Rela);
    const LidAbi *abi = lid_abi_of(elf->info.machine);
    Elf64_Rela relocation;
    Elf64_Sym entry;

    if (!abi) {
        return false;
    }
    while (*cursor < in_first ?
           READ_ENTRY(elf->relocations[0], *cursor, &relocation) :
           READ_ENTRY(elf->relocations[1], *cursor - in_first, &relocation)) {
        uint32_t type = ELF64_R_TYPE(relocation.r_info);

        ++*cursor;
        if ((type == abi->jump_slot || type == abi->global_data ||
             type == abi->absolute) &&
            READ_ENTRY(elf->symbols, ELF64_R_SYM(relocation.r_info), &entry)) {
            import->name = span_string(elf->strings, entry.st_name);
            import->slot = relocation.r_offset;
            import->addend = relocation.r_addend;
            import->is_defined = entry.st_shndx != SHN_UNDEF;
            import->is_only_called = type == abi->jump_slot;
            if (import->name && import->name[0]) {
                return true;
            }
        }
    }
    return false;
}

/* Linkers sort these, and a large library has tens of thousands. */
static bool find_relative(const LidElf *elf, uint64_t address,
                          Elf64_Rela *found)
{
    size_t low = 0, high = elf->relative_relocations.size / sizeof(*found);

    while (low < high &&
           READ_ENTRY(elf->relative_relocations, (low + high) / 2, found)) {
        if (found->r_offset == address) {
            return true;
        } else if (found->r_offset < address) {
            low = (low + high) / 2 + 1;
        } else {
            high = (low + high) / 2;
        }
    }
    return false;
}

static bool find_relocation(const LidElf *elf, uint64_t address,
                            Elf64_Rela *found)
{
    if (find_relative(elf, address, found)) {
        return true;
    }
    for (size_t table = 0; table < G_N_ELEMENTS(elf->relocations); table++) {
        for (size_t i = 0; READ_ENTRY(elf->relocations[table], i, found); i++) {
            if (found->r_offset == address) {
                return true;
            }
        }
    }
    return false;
}

/* Packed relocations are an address, then bitmaps of the 63 words after it. */
static bool has_packed_relocation(const LidElf *elf, uint64_t address)
{
    uint64_t entry, next = 0;

    for (size_t i = 0; READ_ENTRY(elf->packed_relocations, i, &entry); i++) {
        uint64_t index = (address - next) / 8;

        if (entry & 1 ? index < 63 && (entry >> (index + 1) & 1) :
            entry == address) {
            return true;
        }
        next = entry & 1 ? next + 63 * 8 : entry + 8;
    }
    return false;
}

bool lid_elf_word(const LidElf *elf, uint64_t bias, uint64_t address,
                  uint64_t *word)
{
    const LidAbi *abi = lid_abi_of(elf->info.machine);
    Elf64_Rela relocation;
    Elf64_Sym entry;
    uint32_t type;
    Span bytes;

    if (!find_relocation(elf, address, &relocation)) {
        bytes.data = lid_elf_at(elf, address, &bytes.size);
        if (!READ_ENTRY(bytes, 0, word)) {
            return false;
        }
        *word += has_packed_relocation(elf, address) ? bias : 0;
        return true;
    }
    type = ELF64_R_TYPE(relocation.r_info);
    *word = bias + relocation.r_addend;
    if (!abi || type == abi->relative) {
        return abi;
    }
    if ((type != abi->jump_slot && type != abi->global_data &&
         type != abi->absolute) ||
        !READ_ENTRY(elf->symbols, ELF64_R_SYM(relocation.r_info), &entry)) {
        return false;
    }
    *word += entry.st_value;
    return entry.st_shndx != SHN_UNDEF && symbol_kind(&entry) != LID_ELF_IFUNC;
}

bool lid_elf_is_public(const LidElfSymbol *symbol)
{
    static const char *const from_linker[] = {
        "_init", "_fini", "_end", "_edata", "_etext", "__bss_start", NULL,
    };

    return !g_strv_contains(from_linker, symbol->name) &&
           !(symbol->version && g_str_has_suffix(symbol->version, "_PRIVATE"));
}
