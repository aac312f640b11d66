# SPDX-License-Identifier: GPL-2.0-or-later
# Read by the outer build and by QEMU's.

# xxHash is used as a header only, so the build machine's serves a cross build too.
xxhash_dir = run_command('env', '-u', 'PKG_CONFIG_LIBDIR', '-u', 'PKG_CONFIG_SYSROOT_DIR',
                         'pkg-config', '--print-errors', '--variable=includedir', 'libxxhash',
                         check: true).stdout().strip()
configure_file(input: xxhash_dir / 'xxhash.h', output: 'xxhash-inline.h',
               command: ['cp', '@INPUT@', '@OUTPUT@'])
xxhash = declare_dependency(include_directories: '.')

tb_cache_image_sources = files('digest.c', 'error.c', 'image.c')
tb_cache_building_sources = files('builder.c', 'journal.c', 'placement.c')
