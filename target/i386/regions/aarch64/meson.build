# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(when: 'TARGET_X86_64', if_true: files('emit.c', 'faults.c'))
