# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'links.c',
  'ops.c',
  'techniques.c',
))
