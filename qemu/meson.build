# SPDX-License-Identifier: GPL-2.0-or-later
# Read inside QEMU's build, as qemu-lid/meson.build, beside links to our directories.

subdir('lid')
subdir('linux-user')

specific_ss.add(lid_reader_sources)
