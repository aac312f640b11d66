# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'busy-pages.c',
  'checked.c',
  'file-writes.c',
  'loading.c',
))
