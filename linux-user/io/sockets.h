/*
 * Netlink and socket options, which need no conversion, and recvmmsg
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_SOCKETS_H
#define LINUX_USER_IO_SOCKETS_H

#include "linux-user/task/call.h"

CallHandler sockets_socket, sockets_setsockopt, sockets_getsockopt,
            sockets_recvmmsg;

#endif
