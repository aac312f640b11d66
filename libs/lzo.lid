/*
 * LZO 2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "liblzo2.so.2" [stateful, package("liblzo2-2")];

include "generated/debian-12/lzo.lid";

[guest] lzo_version, lzo_version_date, lzo_version_string;
trait "version" [call(lzo_version_string)];
