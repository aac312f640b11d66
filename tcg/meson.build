# SPDX-License-Identifier: GPL-2.0-or-later

# The code generator calls these whatever the guest.
specific_ss.add(files(
  'dead-loops.c',
  'links.c',
  'ops.c',
  'returns/stack.c',
  'techniques.c',
))

subdir('image')
subdir('store')
lid_ss.add(files('busy-pages.c', 'cache/cache.c', 'cache/key.c'), xxhash,
           tb_cache_image_sources, tb_cache_building_sources,
           tb_cache_store_sources, tb_cache_writing_sources)
lid_stubs += files('stubs/stubs.c')
if host_machine.cpu_family() == 'x86_64'
  lid_ss.add(files('x86_64/regions/assemble.c', 'x86_64/regions/features.c'))
endif
