/*
 * Library passthrough: where QEMU meets the runtime in lid/
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <malloc.h>
#include "qemu/error-report.h"
#include "qemu/path.h"
#include "qemu.h"
#include "user-internals.h"
#include "user/page-protection.h"
#include "lid/bind/bind.h"
#include "lid/call/pointer.h"
#include "lid/object/host-object.h"
#include "lidc/front/compile.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/passthrough/hook.h"
#include "linux-user/passthrough/host-memory.h"
#include "linux-user/passthrough/kept-index.h"
#include "linux-user/passthrough/passthrough.h"
#include "linux-user/report/report.h"
#include "linux-user/settings/judging.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/log.h"
#include "linux-user/settings/settings.h"

static LidPolicy policy;

static bool is_guest_code(uintptr_t address)
{
    return page_get_flags(address) & PAGE_EXEC;
}

static bool is_readable(uintptr_t address, size_t size)
{
    return access_ok_untagged(VERIFY_READ, address, size);
}

static void allow_writes(uintptr_t address, size_t size)
{
    /* This lifts the protection of translated code, as far as it gets. */
    page_check_range(address, MIN(size, -address), PAGE_WRITE);
}

static LidFunction *gated_function(uintptr_t address)
{
    Gate gate = gate_at(address);

    if (gate.kind == GATE_PLT) {
        gate = gate_at(ldq_le_p(g2h_untagged(gate.target)));
    }
    return gate.kind == GATE_FUNCTION && !hook_may_divert(gate) ?
           gate.function : NULL;
}

static void forget_code(uintptr_t start, uintptr_t end)
{
    gate_remove(start, end, NULL);
}

static void log_message(const char *message)
{
    qemu_log("lid: %s\n", message);
}

static void stop_program(const char *message)
{
    error_report("%s", message);
    report_write();
    _exit(EXIT_FAILURE);
}

static const char *why_unavailable(void)
{
    if (location_is_static()) {
        return LOCATION_STATIC_REASON;
    }
    return guest_base || reserved_va ?
           "the guest has its own address space (-B or -R), so the host's "
           "libraries could not follow its pointers" :
           guest_why_no_native_calls(lid_emulator.initial_environment);
}

static bool has_lids(void)
{
    return g_hash_table_size(policy.catalog->by_soname);
}

bool passthrough_is_on(void)
{
    return has_lids() && !why_unavailable();
}

/* Programs free what a library allocated, as in free(BN_bn2hex(n)). */
static bool add_heap_gates(const GuestObject *object)
{
    static const struct {
        const char *name;
        void *host;
    } functions[] = {
        { "free", free },
        { "realloc", realloc },
        { "malloc_usable_size", malloc_usable_size },
    };
    LidElfSymbol symbol;
    size_t i;

    for (i = 0; i < ARRAY_SIZE(functions) &&
         lid_elf_find(object->elf, functions[i].name, &symbol) &&
         symbol.kind == LID_ELF_FUNCTION; i++) {
        gate_add(object->bias + symbol.address,
                 (Gate) { GATE_HEAP, NULL, (vaddr)functions[i].host });
    }
    return i;
}

static void add_function_gates(GuestObject *object)
{
    LidModule *module = object->module;

    for (size_t i = 0; i < module->function_count; i++) {
        LidFunction *function = &module->functions[i];
        bool is_ifunc = function->match.export.kind == LID_ELF_IFUNC;

        if (function->guest >= object->text_start &&
            function->guest < object->text_end) {
            function->entry = is_ifunc ? 0 : function->guest;
            gate_add(function->guest, (Gate) {
                is_ifunc ? GATE_RESOLVER : GATE_FUNCTION, function
            });
        }
    }
}

static void object_added(GuestObject *object)
{
    bool host_was_visible = lid_host_is_visible;

    if (!has_lids()) {
        return;
    }
    /* Only now, as the program is mapped, is guest_base settled. */
    if (!lid_modules()->len) {
        policy.unavailable = why_unavailable();
        policy.inexact = guest_why_inexact(lid_emulator.initial_environment);
        lid_bind_init(&policy);
    }
    object->module = lid_bind(object->elf, object->path, object->bias);
    if (policy.unavailable) {
        return;
    }
    add_function_gates(object);
    object->gate_digest = add_heap_gates(object);
    if (object->module->verdict) {
        object->gate_digest += 2 * !!policy.inexact +
            4 * object->module->description->file->header->checksum + 4 +
            8 * object->module->function_count;
    }
    if (lid_host_is_visible && !host_was_visible) {
        gate_retranslate(GATE_HEAP);
        gate_retranslate(GATE_TRAMPOLINE);
    }
}

static void object_changed(GuestObject *object)
{
    if (object->gate_digest) {
        hook_expect(object);
        lid_pointers_invalidate();
    }
}

static void object_removed(GuestObject *object)
{
    if (object->module) {
        gate_remove(object->text_start, object->text_end, object->module);
        lid_unbind(object->module);
    }
}

void passthrough_init(char **guest_environment)
{
    static GuestObjectObserver observer = {
        object_added, object_changed, object_removed
    };
    g_autoptr(GString) messages = g_string_new(NULL);
    LidSearch search = {
        settings.lid_path, lidc_compile_file, settings_trusts,
        .is_lazy = !settings.lid_strict,
    };

    if (search.is_lazy && settings.tb_cache && !settings.secure) {
        search.recall = lid_index_recall;
        search.remember = lid_index_remember;
    }
    policy.catalog = lid_catalog_new(settings.lids, &search, messages);
    if (!policy.catalog || (settings.lid_strict && messages->len)) {
        fputs(messages->str, stderr);
        exit(EXIT_FAILURE);
    }
    if (messages->len) {
        qemu_log_mask(LOG_LID, "lid: passed over:\n%s", messages->str);
    }
    policy.judge = judging_from_settings();
    policy.strict = settings.lid_strict;
    lid_emulator = (LidEmulator) {
        .guest_abi = guest_machine->abi,
        .page_size = qemu_real_host_page_size(),
        .guest_address_end = UINT64_C(1) << guest_machine->address_bits,
        .counting = settings.report,
        .initial_environment = g_strdupv(guest_environment),
        .lock = mmap_lock,
        .unlock = mmap_unlock,
        .owns = host_memory_is_guests,
        .is_code = is_guest_code,
        .is_readable = is_readable,
        .allow_writes = allow_writes,
        .gated_function = gated_function,
        .forget_code = forget_code,
        .translate_path = path,
        .log = qemu_loglevel_mask(LOG_LID) ? log_message : NULL,
        .fatal = stop_program,
    };
    guest_object_observe(&observer);
}
