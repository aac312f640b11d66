# SPDX-License-Identifier: GPL-2.0-or-later
project('qemu-lid', 'c',
        version: '0.1.0',
        license: 'GPL-2.0-or-later',
        meson_version: '>=1.0.0',
        default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter', '-Wno-sign-compare',
                      '-Wno-missing-field-initializers', '-Wmissing-prototypes',
                      '-iquote', meson.project_source_root(),
                      language: 'c')

glib = dependency('glib-2.0', version: '>=2.66')

subdir('lid')

qemu_tree = get_option('qemu_tree')
if qemu_tree == ''
  qemu_tree = meson.project_build_root() / 'qemu-src'
endif
build_qemu = [files('scripts/build-qemu'), '--tree', qemu_tree, '--output', '@OUTPUT@']
if get_option('stock')
  build_qemu += '--stock'
endif
if meson.is_cross_build()
  build_qemu += ['--triplet', host_machine.cpu_family() + '-linux-gnu',
                 '--sysroot', meson.get_external_property('sys_root', '')]
endif
build_qemu += ['--', get_option('werror') ? '--enable-werror' : '--disable-werror']

# QEMU's own Ninja knows what is out of date.
emulator = custom_target('qemu',
                         output: 'qemu-x86_64',
                         command: build_qemu + get_option('qemu_configure'),
                         build_always_stale: true,
                         build_by_default: true,
                         console: true)
