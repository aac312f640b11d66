# SPDX-License-Identifier: GPL-2.0-or-later

lids = [
  'blas',
  'brotli',
  'brotli-encoder',
  'bzip2',
  'dav1d',
  'expat',
  'jpeg',
  'libc',
  'libm',
  'libm-inexact',
  'lz4',
  'lzma',
  'openssl',
  'png',
  'sodium',
  'sqlite',
  'webp',
  'zlib',
  'zstd',
]

foreach name : lids
  custom_target(name + '.lidc',
                input: name + '.lid',
                output: name + '.lidc',
                depfile: name + '.d',
                command: [lidc_for_build, '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@'],
                install: true,
                install_dir: lid_install_dir)
  install_data(name + '.lid', install_dir: lid_install_dir)
endforeach

install_subdir('generated', install_dir: lid_install_dir, exclude_files: 'versions')
install_subdir('parts', install_dir: lid_install_dir)
