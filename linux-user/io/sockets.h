/*
 * Netlink, socket options and network ioctls, which need no conversion
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_SOCKETS_H
#define LINUX_USER_IO_SOCKETS_H

#include "linux-user/task/call.h"

CallHandler sockets_socket, sockets_setsockopt, sockets_getsockopt,
            sockets_ioctl;

#endif
