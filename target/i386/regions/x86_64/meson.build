# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(when: 'TARGET_X86_64', if_true: files(
  'branches.c', 'emit.c', 'faults.c', 'gates.c', 'operands.c', 'stubs.c', 'units.c'))
