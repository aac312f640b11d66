# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'child.c',
  'child-env.c',
  'gate.c',
  'guest-object.c',
  'report.c',
  'vfork.c',
))

# The qemu-lid tool shares these.
specific_ss.add(files(
  'config-file.c',
  'location.c',
  'program.c',
  'settings.c',
))

if not get_option('prefer_static')
  specific_ss.add(when: capstone, if_true: files('lazy-capstone.c'))
endif
