# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files('environment.c', 'exact.c', 'traps.c'))
