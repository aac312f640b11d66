# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files('check-helper.c', 'string-helper.c'))

subdir('fpu')
