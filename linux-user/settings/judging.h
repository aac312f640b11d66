/*
 * How the settings have libraries judged, in the emulator and in qemu-lid
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_JUDGING_H
#define LINUX_USER_SETTINGS_JUDGING_H

#include "lid/judge/judge.h"

LidJudge judging_from_settings(void);

#endif
