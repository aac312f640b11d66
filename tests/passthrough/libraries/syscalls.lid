/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libsyscalls.so.1" [stateless];

si64 syscalls_fill([string] const si8 *function, void *buffer, uword size);
void syscalls_wait([string] const si8 *function);
