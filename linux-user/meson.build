# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'gate.c',
  'guest-object.c',
  'report.c',
  'settings.c',
))

if not get_option('prefer_static')
  specific_ss.add(when: capstone, if_true: files('lazy-capstone.c'))
endif
