/*
 * zlib
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libz.so.1" [stateful, package("zlib1g"), version(zlibVersion)];

include "generated/debian-12/zlib.lid";

/* Programs compare it with the header that they were built with. */
[guest] zlibVersion;
