/*
 * Reading the dynamic section of an untrusted 64-bit ELF file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "lid/elf/tables.h"

#define MAX_VERSIONS 4096

/* <elf.h> has these only since glibc 2.36. */
#define TAG_RELRSZ 35
#define TAG_RELR 36

static Span span_at(const LidElf *elf, uint64_t address)
{
    for (guint i = 0; i < elf->info.segments->len; i++) {
        const LidElfSegment *segment =
            &g_array_index(elf->info.segments, LidElfSegment, i);

        if (address - segment->address < segment->file_size) {
            return span_from(span_from(elf->file, segment->offset,
                                       segment->file_size),
                             address - segment->address, SIZE_MAX);
        }
    }
    return (Span) { NULL, 0 };
}

static bool dynamic_value(Span dynamic, int64_t tag, uint64_t *value)
{
    Elf64_Dyn entry;

    for (size_t i = 0; READ_ENTRY(dynamic, i, &entry) && entry.d_tag; i++) {
        if (entry.d_tag == tag) {
            *value = entry.d_un.d_val;
            return true;
        }
    }
    return false;
}

/* A table whose size no tag gives runs to the end of its segment. */
static Span dynamic_table(const LidElf *elf, Span dynamic, int64_t tag,
                          int64_t size_tag)
{
    uint64_t address, size = SIZE_MAX;

    if (!dynamic_value(dynamic, tag, &address) ||
        (size_tag && !dynamic_value(dynamic, size_tag, &size))) {
        return (Span) { NULL, 0 };
    }
    return span_from(span_at(elf, address), 0, size);
}

static void read_versions(LidElf *elf, Span table)
{
    Elf64_Verdef definition;
    Elf64_Verdaux aux;

    for (int i = 0; i < MAX_VERSIONS && READ_ENTRY(table, 0, &definition) &&
         span_read(table, definition.vd_aux, &aux, sizeof(aux)); i++) {
        char *name = (char *)span_string(elf->strings, aux.vda_name);

        if (name && !(definition.vd_flags & VER_FLG_BASE)) {
            if (definition.vd_ndx >= elf->version_by_index->len) {
                g_ptr_array_set_size(elf->version_by_index,
                                     definition.vd_ndx + 1);
            }
            elf->version_by_index->pdata[definition.vd_ndx] = name;
            g_ptr_array_add(elf->info.versions, name);
        }
        if (!definition.vd_next) {
            break;
        }
        table = span_from(table, definition.vd_next, SIZE_MAX);
    }
}

static void read_dynamic(LidElf *elf, Span dynamic)
{
    LidElfInfo *info = &elf->info;
    Elf64_Dyn entry;
    uint64_t value;

    elf->strings = dynamic_table(elf, dynamic, DT_STRTAB, DT_STRSZ);
    elf->symbols = dynamic_table(elf, dynamic, DT_SYMTAB, 0);
    elf->symbol_versions = dynamic_table(elf, dynamic, DT_VERSYM, 0);
    elf->gnu_hash = dynamic_table(elf, dynamic, DT_GNU_HASH, 0);
    elf->sysv_hash = dynamic_table(elf, dynamic, DT_HASH, 0);
    elf->relocations[0] = dynamic_table(elf, dynamic, DT_JMPREL, DT_PLTRELSZ);
    elf->relocations[1] = dynamic_table(elf, dynamic, DT_RELA, DT_RELASZ);
    if (dynamic_value(dynamic, DT_RELACOUNT, &value)) {
        /* Relative relocations come first, and name no symbol. */
        elf->relative_relocations = span_from(elf->relocations[1], 0,
                                              value * sizeof(Elf64_Rela));
        elf->relocations[1] = span_from(elf->relocations[1],
                                        value * sizeof(Elf64_Rela), SIZE_MAX);
    }
    elf->packed_relocations = dynamic_table(elf, dynamic, TAG_RELR, TAG_RELRSZ);
    read_versions(elf, dynamic_table(elf, dynamic, DT_VERDEF, 0));
    dynamic_value(dynamic, DT_INIT_ARRAY, &info->init_array);
    dynamic_value(dynamic, DT_INIT_ARRAYSZ, &info->init_array_size);
    dynamic_value(dynamic, DT_FINI, &info->fini);
    dynamic_value(dynamic, DT_FINI_ARRAY, &info->fini_array);
    dynamic_value(dynamic, DT_FINI_ARRAYSZ, &info->fini_array_size);

    if (dynamic_value(dynamic, DT_SONAME, &value)) {
        info->soname = span_string(elf->strings, value);
    }
    if (dynamic_value(dynamic, DT_RUNPATH, &value) ||
        dynamic_value(dynamic, DT_RPATH, &value)) {
        info->run_path = span_string(elf->strings, value);
    }
    for (size_t i = 0; READ_ENTRY(dynamic, i, &entry) && entry.d_tag; i++) {
        if (entry.d_tag == DT_NEEDED) {
            const char *name = span_string(elf->strings, entry.d_un.d_val);

            if (name) {
                g_ptr_array_add(info->needed, (char *)name);
            }
        }
    }
}

static bool add_segment(LidElfInfo *info, const Elf64_Phdr *header)
{
    LidElfSegment segment = {
        .address = header->p_vaddr,
        .offset = header->p_offset,
        .file_size = header->p_filesz,
        .memory_size = header->p_memsz,
        .executable = header->p_flags & PF_X,
        .writable = header->p_flags & PF_W,
    };
    uint64_t end = header->p_vaddr + header->p_memsz;

    if (end < header->p_vaddr || header->p_filesz > header->p_memsz) {
        return false;
    }
    g_array_append_val(info->segments, segment);
    info->start = MIN(info->start, header->p_vaddr);
    info->end = MAX(info->end, end);
    return true;
}

static void read_notes(LidElfInfo *info, Span notes, size_t align)
{
    Elf64_Nhdr note;

    while (READ_ENTRY(notes, 0, &note)) {
        size_t start = (sizeof(note) + note.n_namesz + align - 1) & -align;
        Span name = span_from(notes, sizeof(note), note.n_namesz);
        Span contents = span_from(notes, start, note.n_descsz);

        if (note.n_type == NT_GNU_BUILD_ID && name.size == sizeof("GNU") &&
            !memcmp(name.data, "GNU", name.size)) {
            info->build_id = contents.data;
            info->build_id_size = contents.size;
        }
        notes = span_from(notes, (start + note.n_descsz + align - 1) & -align,
                          SIZE_MAX);
    }
}

static bool read_program_headers(LidElf *elf, const Elf64_Ehdr *file_header)
{
    Span table = span_from(elf->file, file_header->e_phoff, SIZE_MAX);
    Elf64_Phdr header, dynamic = { 0 };

    for (int i = 0; i < file_header->e_phnum; i++) {
        if (!READ_ENTRY(table, i, &header)) {
            return false;
        }
        switch (header.p_type) {
        case PT_LOAD:
            if (!add_segment(&elf->info, &header)) {
                return false;
            }
            break;
        case PT_DYNAMIC:
            dynamic = header;
            break;
        case PT_INTERP:
            elf->info.interpreter = span_string(elf->file, header.p_offset);
            break;
        case PT_NOTE:
            read_notes(&elf->info, span_from(elf->file, header.p_offset,
                                             header.p_filesz),
                       header.p_align == 8 ? 8 : 4);
            break;
        case PT_GNU_RELRO:
            elf->info.relro_start = header.p_vaddr;
            elf->info.relro_end = header.p_vaddr + header.p_memsz;
            break;
        }
    }
    read_dynamic(elf, span_from(span_at(elf, dynamic.p_vaddr), 0,
                                dynamic.p_filesz));
    return elf->info.segments->len > 0;
}

static bool is_loadable(const Elf64_Ehdr *header)
{
    return !memcmp(header->e_ident, ELFMAG, SELFMAG) &&
           header->e_ident[EI_CLASS] == ELFCLASS64 &&
           header->e_ident[EI_DATA] == ELFDATA2LSB &&
           (header->e_type == ET_EXEC || header->e_type == ET_DYN) &&
           header->e_phentsize == sizeof(Elf64_Phdr);
}

LidElf *lid_elf_new(GBytes *bytes)
{
    g_autoptr(LidElf) elf = g_new0(LidElf, 1);
    Elf64_Ehdr header;

    elf->bytes = g_bytes_ref(bytes);
    elf->file.data = g_bytes_get_data(bytes, &elf->file.size);
    elf->version_by_index = g_ptr_array_new();
    elf->info.needed = g_ptr_array_new();
    elf->info.versions = g_ptr_array_new();
    elf->info.segments = g_array_new(false, false, sizeof(LidElfSegment));
    elf->info.start = UINT64_MAX;

    if (!READ_ENTRY(elf->file, 0, &header) || !is_loadable(&header) ||
        !read_program_headers(elf, &header)) {
        return NULL;
    }
    elf->info.machine = header.e_machine;
    return g_steal_pointer(&elf);
}

LidElf *lid_elf_from_fd(int fd)
{
    g_autoptr(GMappedFile) file = NULL;
    g_autoptr(GBytes) bytes = NULL;
    struct stat status;

    if (fstat(fd, &status) || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    file = g_mapped_file_new_from_fd(fd, false, NULL);
    if (!file) {
        return NULL;
    }
    bytes = g_mapped_file_get_bytes(file);
    return lid_elf_new(bytes);
}

LidElf *lid_elf_open(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    LidElf *elf;

    if (fd < 0) {
        return NULL;
    }
    elf = lid_elf_from_fd(fd);
    close(fd);
    return elf;
}

void lid_elf_free(LidElf *elf)
{
    if (elf) {
        g_ptr_array_unref(elf->version_by_index);
        g_ptr_array_unref(elf->info.needed);
        g_ptr_array_unref(elf->info.versions);
        g_array_unref(elf->info.segments);
        g_bytes_unref(elf->bytes);
        g_free(elf);
    }
}

const LidElfInfo *lid_elf_info(const LidElf *elf)
{
    return &elf->info;
}

GBytes *lid_elf_bytes(const LidElf *elf)
{
    return elf->bytes;
}

const uint8_t *lid_elf_at(const LidElf *elf, uint64_t address, size_t *size)
{
    Span span = span_at(elf, address);

    *size = span.size;
    return span.data;
}
