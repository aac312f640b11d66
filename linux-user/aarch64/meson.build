# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(when: 'TARGET_AARCH64', if_true: files(
  'cpuinfo.c',
  'crc32.c',
  'evaluate.c',
  'gates/native-code.c',
  'gates/prologue.c',
  'machine.c',
  'references.c',
  'registers.c',
  'system-call.c',
))
