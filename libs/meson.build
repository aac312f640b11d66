# SPDX-License-Identifier: GPL-2.0-or-later

lids = [
  'argon2',
  'blas',
  'brotli',
  'brotli-encoder',
  'bzip2',
  'dav1d',
  'deflate',
  'expat',
  'fftw',
  'flac',
  'freetype',
  'gcrypt',
  'gmp',
  'jpeg',
  'lame',
  'libc',
  'libm',
  'libm-inexact',
  'lz4',
  'lzma',
  'lzo',
  'openjpeg',
  'openssl',
  'openssl-1.1',
  'opus',
  'pcre2',
  'png',
  'sodium',
  'sqlite',
  'webp',
  'x264',
  'xml2',
  'xxhash',
  'yaml',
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
