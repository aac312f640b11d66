/*
 * How the settings have libraries judged, in the emulator and in qemu-lid
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/stat.h>
#include <unistd.h>
#include "linux-user/guest/machine.h"
#include "linux-user/settings/judging.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"

static LidStore *list_stores(void)
{
    guint count = g_strv_length(settings.lid_libs);
    LidStore *stores = g_new0(LidStore, count + 3);
    uid_t user = settings.secure ? 0 : geteuid();
    struct stat self;

    for (guint i = 0; i < count; i++) {
        stores[i] = (LidStore) { settings.lid_libs[i], user };
    }
    /* Whoever owns the emulator has nothing to gain from its store. */
    stores[count] = (LidStore) {
        location_in_prefix(PREFIX_STORE),
        settings.secure || stat(location_self(), &self) ? user : self.st_uid
    };
    stores[count + 1] = (LidStore) { (char *)SYSTEM_STORE, 0 };
    return stores;
}

LidJudge judging_from_settings(void)
{
    return (LidJudge) {
        .evaluate = guest_machine->evaluate,
        .accepted = settings.lid_accept,
        .stores = list_stores(),
        .newer_libc = location_of_part(NEWER_LIBC),
    };
}
