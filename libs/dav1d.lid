/*
 * dav1d 1.0 to 1.2. AV1 defines every bit of a decoded picture.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libdav1d.so.6" [stateful, package("libdav1d6"), version(dav1d_version)];

include "generated/debian-12/dav1d.lid";

[guest] dav1d_version;
/* The structs of settings and pictures have changed within this soname. */
trait "version" [call(dav1d_version)];

/* The mask names x86-64's features, and no kernel changes the picture. */
[guest] dav1d_set_cpu_flags_mask;
