/*
 * Variables that hold a function pointer, of which each side has a copy
 *
 * With one shared copy, each call through an allocator hook would cost the
 * host a fault, even if the program had never set the hook.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include "lid/call/mirror.h"
#include "lid/call/pointer.h"

typedef struct Copy {
    uintptr_t *word;
    uintptr_t first;            /* as its loader left it */
    uintptr_t seen;             /* when the two last agreed */
} Copy;

struct LidMirror {
    Copy guest, host;
    uint32_t stub;
    LidMirror *next;
};

/* The program may have changed the variable already, so ask the file. */
static uintptr_t first_value(const LidModule *module, uint64_t address)
{
    LidElfImport import;
    size_t cursor = 0;
    uint64_t word;

    while (lid_elf_next_import(module->elf, &cursor, &import)) {
        if (import.slot == address) {
            return lid_guest_symbol(import.name) + import.addend;
        }
    }
    return lid_elf_word(module->elf, module->bias, address, &word) ? word : 0;
}

void lid_mirror_add(LidModule *module, const LidMatch *match, uintptr_t guest)
{
    uintptr_t *host = dlsym(module->verdict->handle, match->export.name);
    uintptr_t first = first_value(module, match->export.address);
    LidMirror mirror = { .stub = match->symbol->stub, .next = module->mirrors };

    if (host && match->export.kind == LID_ELF_VARIABLE &&
        lid_emulator.is_readable(guest, sizeof(guest))) {
        mirror.guest = (Copy) { (uintptr_t *)guest, first, first };
        mirror.host = (Copy) { host, *host, *host };
        module->mirrors = g_memdup2(&mirror, sizeof(mirror));
    }
}

void lid_mirrors_remove(LidModule *module)
{
    while (module->mirrors) {
        g_autofree LidMirror *mirror = module->mirrors;

        *mirror->host.word = mirror->host.first;
        module->mirrors = mirror->next;
    }
}

static bool has_changed(const Copy *copy)
{
    return __atomic_load_n(copy->word, __ATOMIC_RELAXED) !=
           __atomic_load_n(&copy->seen, __ATOMIC_RELAXED);
}

static void store(Copy *copy, uintptr_t value)
{
    __atomic_store_n(copy->word, value, __ATOMIC_RELAXED);
    __atomic_store_n(&copy->seen, value, __ATOMIC_RELEASE);
}

static G_GNUC_NO_INLINE void reconcile(LidMirror *mirror, const LidFile *file)
{
    LID_LOCK_GUARD();
    int saved_errno = errno;
    uintptr_t guest = *mirror->guest.word, host = *mirror->host.word;

    if (guest != mirror->guest.seen) {
        host = lid_pointer_to_host(guest, file, mirror->stub);
    } else if (host == mirror->host.first) {
        guest = mirror->guest.first;
    } else if (host != mirror->host.seen) {
        guest = lid_pointer_to_guest(host, file, mirror->stub);
    }
    store(&mirror->host,
          guest == mirror->guest.first ? mirror->host.first : host);
    store(&mirror->guest, guest);
    errno = saved_errno;
}

void lid_mirrors_update(const LidModule *module)
{
    for (LidMirror *each = module->mirrors; each; each = each->next) {
        if (G_UNLIKELY(has_changed(&each->guest) || has_changed(&each->host))) {
            reconcile(each, module->description->file);
        }
    }
}
