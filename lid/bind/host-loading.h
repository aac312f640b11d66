/*
 * Loading and unloading the host's libraries
 *
 * All of this needs the lock, except where it says otherwise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_BIND_HOST_LOADING_H
#define LID_BIND_HOST_LOADING_H

#include "lid/object/host-object.h"

/* For LidJudge. */
void *lid_host_open(const LidDescription *description, const char *name,
                    char **reason);
void lid_host_close(void *handle);

/* dlopen and dlclose for a native library. They take the lock themselves. */
void *lid_host_dlopen(const char *path, int flags);
int lid_host_dlclose(void *handle);

/* Makes @module the owner of the objects that were loaded for it, or not. */
void lid_host_adopt(LidModule *module);
void lid_host_disown(LidModule *module);

/* Whether the handle is for a library that the emulator itself does not use. */
bool lid_host_is_library(void *handle);

/* Runs them now, within a call, rather than in dlclose. Takes the lock. */
void lid_host_run_destructors(void *handle);

#endif
