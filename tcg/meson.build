# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'dead-loops.c',
  'links.c',
  'ops.c',
  'techniques.c',
))

subdir('cache')
specific_ss.add(xxhash, tb_cache_store_sources, tb_cache_emulator_sources)
