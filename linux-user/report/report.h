/*
 * The -report file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_REPORT_REPORT_H
#define LINUX_USER_REPORT_REPORT_H

/* Call after signal_init(). */
void report_init(void);

/* Whether the host must catch a default action, to report before it kills. */
bool report_catches(int host_sig);

/* Appends this process's line, if a report was asked for, and counts anew. */
void report_write(void);

void report_fork_child(void);

#endif
