/*
 * Zstandard
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libzstd.so.1" [stateful, package("libzstd1"), version(ZSTD_versionNumber)];

include "generated/debian-12/zstd.lid";
include "generated/debian-13/zstd.lid";

/* Programs compare these with the header that they were built with. */
[guest] ZSTD_versionNumber, ZSTD_versionString;

/* Each release writes other bytes. */
trait "version" [call(ZSTD_versionString)];
/* The bounds of ZSTD_c_nbWorkers are zero in a build without threads. */
trait "threads" [call(ZSTD_cParam_getBounds), with(400)];
