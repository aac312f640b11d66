/*
 * Argon2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libargon2.so.1" [stateful, package("libargon2-1")];

include "generated/debian-12/argon2.lid";
