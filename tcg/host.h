/*
 * Chooses the files for this host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_HOST_H
#define QEMU_LID_TCG_HOST_H

#if defined(__x86_64__)
#define TCG_HOST_FILE(name) stringify(tcg/x86_64/name)
#elif defined(__aarch64__)
#define TCG_HOST_FILE(name) stringify(tcg/aarch64/name)
#else
#error "qemu-lid needs an AArch64 or x86-64 host"
#endif

#endif
