# SPDX-License-Identifier: GPL-2.0-or-later
# Read by the outer build and by QEMU's.

lid_reader_sources = files(
  'elf.c',
)
