/*
 * The addresses at which an ELF file's code may be entered
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "elf.h"
#include "lid/elf/tables.h"
#include "linux-user/cache/entry-points.h"
#include "linux-user/guest/code.h"

#ifndef PT_GNU_EH_FRAME
#define PT_GNU_EH_FRAME 0x6474e550
#endif

typedef struct Search {
    const LidElf *elf;
    Elf64_Ehdr header;
    CodeRange code;
    GArray *found;
    GHashTable *referenced;     /* the data that code takes the address of */
} Search;

#define FOR_EACH_SEGMENT(segment, elf)                                      \
    for (const LidElfSegment *segment = (void *)(elf)->info.segments->data; \
         segment < (LidElfSegment *)(elf)->info.segments->data +            \
                   (elf)->info.segments->len; segment++)

static Span content_of(const LidElf *elf, const LidElfSegment *segment)
{
    return span_from(elf->file, segment->offset, segment->file_size);
}

static bool add(Search *search, uint64_t address)
{
    if (!code_range_holds(search->code, address)) {
        return false;
    }
    FOR_EACH_SEGMENT(segment, search->elf) {
        if (segment->executable &&
            address - segment->address < segment->file_size) {
            g_array_append_val(search->found, address);
            return true;
        }
    }
    return false;
}

static void add_functions(Search *search, Span symbols)
{
    Elf64_Sym symbol;

    for (size_t i = 0; READ_ENTRY(symbols, i, &symbol); i++) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx) {
            add(search, symbol.st_value);
        }
    }
}

static Span sections_of(const LidElf *elf)
{
    Elf64_Ehdr header = { 0 };

    READ_ENTRY(elf->file, 0, &header);
    return span_from(elf->file, header.e_shoff,
                     header.e_shnum * sizeof(Elf64_Shdr));
}

CodeRange code_range_of(const LidElf *elf)
{
    CodeRange range = { UINT64_MAX, 0 };
    Span sections = sections_of(elf);
    Elf64_Shdr section;

    for (size_t i = 0; READ_ENTRY(sections, i, &section); i++) {
        if (section.sh_flags & SHF_EXECINSTR) {
            range.start = MIN(range.start, section.sh_addr);
            range.end = MAX(range.end, section.sh_addr + section.sh_size);
        }
    }
    return range.start < range.end ? range : (CodeRange) { 0, UINT64_MAX };
}

bool code_range_holds(CodeRange range, uint64_t address)
{
    return address >= range.start && address < range.end &&
           address % guest_insn_alignment == 0;
}

static void add_symbols(Search *search)
{
    Span file = search->elf->file, sections = sections_of(search->elf);
    Elf64_Shdr section;
    LidElfSymbol export;
    size_t cursor = 0;

    while (lid_elf_next_export(search->elf, &cursor, &export)) {
        add(search, export.address);
    }
    for (size_t i = 0; READ_ENTRY(sections, i, &section); i++) {
        if (section.sh_type == SHT_SYMTAB) {
            add_functions(search,
                          span_from(file, section.sh_offset, section.sh_size));
            return;
        }
    }
}

/* Every linker writes the index of .eh_frame with these encodings. */
static void add_unwound_functions(Search *search, const Elf64_Phdr *index)
{
    static const uint8_t start[] = { 1, 0x1b, 0x03, 0x3b };
    Span table = span_from(search->elf->file, index->p_offset, index->p_filesz);
    struct {
        int32_t function, description;
    } row;

    if (table.size < sizeof(start) ||
        memcmp(table.data, start, sizeof(start))) {
        return;
    }
    table = span_from(table, 12, SIZE_MAX);
    for (size_t i = 0; READ_ENTRY(table, i, &row); i++) {
        add(search, index->p_vaddr + row.function);
    }
}

static void add_words(Search *search, Span words)
{
    uint64_t word;

    for (size_t i = 0; READ_ENTRY(words, i, &word); i++) {
        add(search, word);
    }
}

/* In a movable file, only a word that is relocated can be an address. */
static void add_pointers(Search *search)
{
    const LidElf *elf = search->elf;
    Elf64_Rela relocation;

    for (int table = 0; table < ARRAY_SIZE(elf->relocations); table++) {
        for (size_t i = 0; READ_ENTRY(elf->relocations[table], i, &relocation);
             i++) {
            add(search, relocation.r_addend);
        }
    }
    FOR_EACH_SEGMENT(segment, elf) {
        if (segment->writable || search->header.e_type == ET_EXEC) {
            add_words(search, span_from(content_of(elf, segment),
                                        -segment->address % 8, SIZE_MAX));
        }
    }
}

static void note_reference(uint64_t address, void *opaque)
{
    Search *search = opaque;

    g_hash_table_add(search->referenced, (void *)address);
}

static GuestCode read_data(uint64_t address, void *opaque)
{
    const Search *search = opaque;
    size_t size;
    const void *bytes = lid_elf_at(search->elf, address, &size);

    return (GuestCode) { bytes, bytes ? size : 0, address };
}

/* Offsets back from the table to the code, up to where other data begins. */
static void add_jump_table(Search *search, uint64_t address)
{
    Span table;
    int32_t offset;

    table.data = lid_elf_at(search->elf, address, &table.size);
    for (size_t i = 0; table.data && READ_ENTRY(table, i, &offset); i++) {
        if ((i && g_hash_table_contains(search->referenced,
                                        (void *)(address + i * 4))) ||
            offset >= 0 ||
            !add(search, address + offset)) {
            return;
        }
    }
}

static void add_references(Search *search)
{
    GHashTableIter iterator;
    void *address;

    FOR_EACH_SEGMENT(segment, search->elf) {
        Span code = content_of(search->elf, segment);

        if (segment->executable) {
            guest_find_references(
                (GuestCode) { code.data, code.size, segment->address },
                &(GuestSearch) { note_reference, read_data, search });
        }
    }
    g_hash_table_iter_init(&iterator, search->referenced);
    while (g_hash_table_iter_next(&iterator, &address, NULL)) {
        add(search, (uint64_t)address);
        if ((uint64_t)address % 4 == 0) {
            add_jump_table(search, (uint64_t)address);
        }
    }
}

GArray *entry_points_of(const LidElf *elf)
{
    g_autoptr(GHashTable) referenced = g_hash_table_new(NULL, NULL);
    Search search = {
        elf, .code = code_range_of(elf),
        .found = g_array_new(false, false, sizeof(uint64_t)),
        .referenced = referenced,
    };
    Elf64_Phdr segment;
    Span segments;

    READ_ENTRY(elf->file, 0, &search.header);
    segments = span_from(elf->file, search.header.e_phoff,
                         search.header.e_phnum * sizeof(segment));
    add(&search, search.header.e_entry);
    add_symbols(&search);
    for (size_t i = 0; READ_ENTRY(segments, i, &segment); i++) {
        if (segment.p_type == PT_GNU_EH_FRAME) {
            add_unwound_functions(&search, &segment);
        }
    }
    add_pointers(&search);
    add_references(&search);
    return search.found;
}
