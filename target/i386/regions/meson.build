# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(when: 'TARGET_X86_64', if_true: files('choose.c'))

subdir(host_machine.cpu_family())
