# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'gate.c',
  'guest-object.c',
  'report.c',
  'settings.c',
))
