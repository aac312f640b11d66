/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libwhereabouts.so.1";

void list_whereabouts(void (*show)(const si8 *what, const void *address));
