/*
 * Choosing the guest that a command is about, and finding its emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_GUESTS_H
#define TOOLS_GUESTS_H

#include <glib.h>
#include <stdbool.h>
#include "linux-user/guest/machine.h"

/* Call first. Selects the default guest. */
void guests_init(void);

gboolean guests_parse_option(const char *option, const char *name, void *unused,
                             GError **error);

#define GUEST_OPTION \
    { "guest", 0, 0, G_OPTION_ARG_CALLBACK, guests_parse_option }

/* Whether that option was given. */
bool guests_one_is_named(void);

/* The guest that it names, or else all that are installed. Ends in NULL. */
const GuestMachine *const *guests_in_use(void);

/* Their names, for a message. */
const char *guests_names(void);

/* Sets guest_machine, and the settings that depend on it. */
void guests_select(const GuestMachine *guest);

bool guests_is_default(void);

/*
 * Selects the guest of a program, script or library, which may be in that
 * guest's sysroot. Changes nothing, and returns false, if it has none.
 */
bool guests_select_for(const char *program);

/* Tells whether the selected guest has an emulator here. If not, says why. */
bool guests_check_emulator(void);

/* The path of the emulator that belongs to this tool. */
const char *guests_emulator(const GuestMachine *guest);

/* That of its static build, or NULL. */
const char *guests_static_emulator(const GuestMachine *guest);

#endif
