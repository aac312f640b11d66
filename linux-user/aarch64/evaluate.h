/*
 * Working out what a small function of an AArch64 file returns
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_AARCH64_EVALUATE_H
#define LINUX_USER_AARCH64_EVALUATE_H

#include "lid/judge/judge.h"

bool arm_evaluate(const LidElf *elf, uint64_t address, LidQuery *query);

#endif
