/*
 * The requests of io_uring that the host would read otherwise than the guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_URING_REQUESTS_H
#define LINUX_USER_IO_URING_REQUESTS_H

#include <linux/io_uring.h>

typedef struct Conversion Conversion;

/* If @entry needs it, converts it in place and adds it to @list. */
void uring_request_convert(struct io_uring_sqe *entry, Conversion **list);

/* Gives the entries their old content, and frees @list. */
void uring_requests_restore(Conversion *list);

#endif
