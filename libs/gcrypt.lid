/*
 * Libgcrypt
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libgcrypt.so.20" [stateful, package("libgcrypt20")];

include "generated/debian-12/gcrypt.lid";
include "generated/debian-13/gcrypt.lid";

trait "version" [text("This is Libgcrypt *"), words, only("[0-9]*")];
trait "ciphers" [text("arcfour:*")];
trait "digests" [text("crc:*")];
trait "public-key algorithms" [text("dsa:*")];

/* The guest's libgpg-error has the program's language. */
[guest] gcry_strerror, gcry_strsource;

/* They take integers and pointers. */
[reviewed] gcry_control, gcry_sexp_build, gcry_sexp_extract_param, gcry_sexp_vlist;
[override] void gcry_log_debug([printf] const si8 *format, ...);
