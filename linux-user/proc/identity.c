/*
 * A process's name, arguments, environment and auxiliary vector in /proc
 *
 * PR_SET_MM_MAP points the kernel at the guest's. It needs no privilege, but a
 * kernel may lack it: then only emulated processes see them, through the
 * record.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/prctl.h>
#include "linux-user/proc/identity.h"
#include "linux-user/task/record.h"

static bool is_published;

static GuestRange host_range(abi_ulong start, abi_ulong end)
{
    return (GuestRange) { start + guest_base, end + guest_base };
}

static bool tell_kernel(const ProcessRecord *record)
{
    struct prctl_mm_map map = {
        .start_code = record->code.start,
        .end_code = record->code.end,
        .start_data = record->data.start,
        .end_data = record->data.end,
        .start_brk = (uintptr_t)sbrk(0),
        .brk = (uintptr_t)sbrk(0),
        .start_stack = record->stack,
        .arg_start = record->arguments.start,
        .arg_end = record->arguments.end,
        .env_start = record->environment.start,
        .env_end = record->environment.end,
        .auxv = (void *)record->auxv.start,
        .auxv_size = record->auxv.end - record->auxv.start,
        .exe_fd = -1,
    };

    /* The kernel takes no address of 0, which a program without data has. */
    if (map.start_data >= map.end_data) {
        map.start_data = map.end_data = map.end_code;
    }
    return !prctl(PR_SET_MM, PR_SET_MM_MAP, &map, sizeof(map), 0);
}

void identity_publish(const struct image_info *info, const char *name)
{
    ProcessRecord *record = &own_record;

    record->guest_base = guest_base;
    record->code = host_range(info->start_code, info->end_code);
    record->data = host_range(info->start_data, info->end_data);
    record->arguments = host_range(info->arg_strings, info->env_strings);
    record->environment = host_range(info->env_strings, info->file_string);
    record->auxv = host_range(info->saved_auxv,
                              info->saved_auxv + info->auxv_len);
    record->stack = info->start_stack + guest_base;

    prctl(PR_SET_NAME, proc_last_name(name));
    is_published = tell_kernel(record);
}

bool identity_is_published(void)
{
    return is_published;
}

static bool read_range(const ProcEntry *entry, size_t field, GString *text)
{
    g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;
    const GuestRange *range;
    size_t size;

    if (!entry->is_own && !record_open_at(entry->directory, &remote)) {
        return false;
    }
    range = (void *)(entry->is_own ? &own_record : &remote.copy) + field;
    size = range->end - range->start;
    if (size > INT_MAX) {
        return false;
    }
    g_string_set_size(text, size);
    return entry->is_own ?
        !size || !copy_from_user(text->str, range->start - guest_base, size) :
        pread(remote.memory, text->str, size, range->start) == size;
}

bool identity_cmdline(const ProcEntry *entry, GString *text)
{
    return read_range(entry, offsetof(ProcessRecord, arguments), text);
}

bool identity_environ(const ProcEntry *entry, GString *text)
{
    return read_range(entry, offsetof(ProcessRecord, environment), text);
}

bool identity_auxv(const ProcEntry *entry, GString *text)
{
    return read_range(entry, offsetof(ProcessRecord, auxv), text);
}

static void replace_addresses(const ProcessRecord *record, GString *text,
                              size_t after_name)
{
    /* By the numbers in proc_pid_stat(5). The name is the second. */
    const uint64_t values[] = {
        [26] = record->code.start, record->code.end, record->stack,
        [45] = record->data.start, record->data.end,
        [48] = record->arguments.start, record->arguments.end,
        record->environment.start, record->environment.end,
    };
    g_auto(GStrv) fields = g_strsplit(text->str + after_name + 1, " ", 0);

    g_string_truncate(text, after_name);
    for (int i = 3; fields[i - 3]; i++) {
        if (i < ARRAY_SIZE(values) && values[i]) {
            g_string_append_printf(text, " %" PRIu64, values[i]);
        } else {
            g_string_append_printf(text, " %s", fields[i - 3]);
        }
    }
}

bool identity_stat(const ProcEntry *entry, GString *text)
{
    g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;
    const char *name_end = g_strrstr(text->str, ") ");

    if (!name_end ||
        (!entry->is_own && !record_open_at(entry->directory, &remote))) {
        return false;
    }
    replace_addresses(entry->is_own ? &own_record : &remote.copy, text,
                      name_end + 1 - text->str);
    return true;
}
