/*
 * The kernel's asynchronous I/O
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_AIO_H
#define LINUX_USER_IO_AIO_H

#include "linux-user/task/call.h"

CallHandler aio_setup, aio_destroy, aio_submit, aio_cancel_request,
            aio_get_events;

#endif
