/*
 * The debug registers, as a tracer sets them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_DEBUG_REGISTERS_H
#define LINUX_USER_X86_64_DEBUG_REGISTERS_H

#define DEBUG_REGISTER_COUNT 8

/* Sets one of @registers. Returns 0 or a negative errno. */
int debug_register_set(uint64_t *registers, int index, uint64_t value);

#endif
