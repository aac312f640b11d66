/*
 * Libraries that come and go too quickly to repay binding
 *
 * All of this needs the lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_BIND_CHURN_H
#define LID_BIND_CHURN_H

#include "lid/judge/catalog.h"

/* A load begins. Returns true if this one should stay emulated. */
bool lid_churn_load(const LidDescription *description);

/* The library has been bound, or unloaded. */
void lid_churn_bound(const LidDescription *description);
void lid_churn_unload(const LidDescription *description);

#endif
