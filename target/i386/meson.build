# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files('string-helper.c'))

subdir('fpu')
