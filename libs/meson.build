# SPDX-License-Identifier: GPL-2.0-or-later

lids = [
  'blas',
  'bzip2',
  'libc',
  'libm',
  'libm-inexact',
  'lzma',
  'openssl',
  'sqlite',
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
