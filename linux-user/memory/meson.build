# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'advice.c',
  'aside.c',
  'backing.c',
  'host-pages.c',
  'low-addresses.c',
  'map.c',
  'place.c',
  'probe.c',
  'remap.c',
))
