# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(files('regions/discover.c', 'regions/loops.c', 'regions/translate.c'))

subdir('arm')
subdir('i386')
