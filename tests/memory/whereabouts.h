/* SPDX-License-Identifier: GPL-2.0-or-later */
typedef void Show(const char *what, const void *address);
void list_whereabouts(Show *show);
