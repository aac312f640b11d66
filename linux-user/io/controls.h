/*
 * The requests of ioctl and fcntl that QEMU does not know
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_IO_CONTROLS_H
#define LINUX_USER_IO_CONTROLS_H

#include "linux-user/task/call.h"

CallHandler controls_ioctl, controls_fcntl;

#endif
