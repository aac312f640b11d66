/*
 * Working out what a small function of an x86-64 file returns
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_EVALUATE_H
#define LINUX_USER_X86_64_EVALUATE_H

#include "lid/judge/judge.h"

bool x86_evaluate(const LidElf *elf, uint64_t address, LidQuery *query);

#endif
