/*
 * Classic BPF, as seccomp allows it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SANDBOX_BPF_H
#define LINUX_USER_SANDBOX_BPF_H

#include <linux/filter.h>
#include <linux/seccomp.h>

bool bpf_is_valid(const struct sock_filter *code, size_t length);

/* @code must be valid. */
uint32_t bpf_run(const struct sock_filter *code,
                 const struct seccomp_data *data);

#endif
