# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(when: 'TARGET_X86_64', if_true: files(
  'check-helper.c',
  'recipes.c',
  'strings/compare.c',
  'strings/repeat.c',
  'unwind.c',
))

subdir('fpu')
subdir('regions')
subdir('x87')
specific_ss.add(when: 'TARGET_I386', if_true: files('stubs.c'))
