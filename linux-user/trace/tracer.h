/*
 * The system calls of a tracer
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TRACE_TRACER_H
#define LINUX_USER_TRACE_TRACER_H

#include "linux-user/task/call.h"

CallHandler tracer_ptrace, tracer_wait4, tracer_waitid;

#endif
