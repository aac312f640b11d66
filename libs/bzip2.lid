/*
 * libbz2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libbz2.so.1.0" [stateful, package("libbz2-1.0"), version(BZ2_bzlibVersion)];

/* The library also exports its internals, which are [unsupported]. */
include "generated/debian-12/bzip2.lid";

[guest] BZ2_bzlibVersion;
