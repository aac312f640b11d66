/*
 * liblzma, from XZ Utils
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "liblzma.so.5" [stateful, package("liblzma5"), version(lzma_version_number)];

include "generated/debian-12/lzma.lid";
include "generated/debian-13/lzma.lid";

/* Programs compare these with the header that they were built with. */
[guest] lzma_version_number, lzma_version_string;
