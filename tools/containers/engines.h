/*
 * The files that tell container engines what to mount
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_CONTAINERS_ENGINES_H
#define TOOLS_CONTAINERS_ENGINES_H

#include <stdbool.h>

/* A device of the Container Device Interface, which holds only mounts. */
#define CDI_KIND "qemu-lid/emulator"
#define CDI_NAME "shared"
#define CDI_DEVICE CDI_KIND "=" CDI_NAME
#define CDI_SPEC "/etc/cdi/qemu-lid.json"

/* Makes that device one of Podman's defaults. */
#define PODMAN_DROP_IN "/etc/containers/containers.conf.d/50-qemu-lid.conf"

/* These say why, if they return false. @bundle and @cache are the host's. */
bool engines_configure(const char *bundle, const char *cache);
bool engines_unconfigure(void);

#endif
