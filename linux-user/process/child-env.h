/*
 * Carrying the guest's environment through an exec of the emulator
 *
 * Variables such as LD_PRELOAD are meant for the guest, but would act on the
 * host's loader or on the emulator. They travel under another name.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_CHILD_ENV_H
#define LINUX_USER_PROCESS_CHILD_ENV_H

/* Call first. Returns the guest's environment, before -E and -U. */
char **child_env_init(bool masked);

/*
 * Returns the host environment of a child whose guest is to see @envp. The
 * QEMU_* variables that the guest has set apply to it if @may_set_options.
 */
char **child_env_pack(char *const *envp, bool may_set_options);

#endif
