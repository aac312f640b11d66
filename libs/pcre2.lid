/*
 * PCRE2, for bytes. Its JIT writes the host's code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libpcre2-8.so.0" [stateful, package("libpcre2-8-0")];

include "generated/debian-12/pcre2.lid";
include "generated/debian-13/pcre2.lid";

[guest] pcre2_config_8;
trait "version" [text("10.[0-9][0-9]* 20[0-9][0-9]-*")];
/* \R, JIT, link size, match limit, newline, nesting, depth limit, Unicode, heap limit and \C */
trait "configuration" [call(pcre2_config_8), with(0), with(1), with(3), with(4), with(5), with(6),
                       with(7), with(9), with(12), with(13)];

/* The guest has the program's locale. */
[guest] pcre2_maketables_8, pcre2_maketables_free_8;

[pure] pcre2_get_mark_8, pcre2_get_ovector_count_8, pcre2_get_ovector_pointer_8,
       pcre2_get_startchar_8;
