/*
 * libdeflate
 *
 * It has no version to compare, so the functions that releases added stand for one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libdeflate.so.0" [stateful, package("libdeflate0")];

include "generated/debian-12/deflate.lid";
include "generated/debian-13/deflate.lid";

trait "release" [exports(libdeflate_set_memory_allocator), exports(libdeflate_alloc_compressor_ex)];
