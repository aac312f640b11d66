# SPDX-License-Identifier: GPL-2.0-or-later
project('qemu-lid', 'c',
        version: files('VERSION'),
        license: 'GPL-2.0-or-later',
        meson_version: '>=1.0.0',
        default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

project_args = ['-D_GNU_SOURCE', '-Wno-unused-parameter', '-Wno-sign-compare',
                '-Wno-missing-field-initializers', '-Wmissing-prototypes',
                '-iquote', meson.project_source_root()]
add_project_arguments(project_args, language: 'c')

glib = dependency('glib-2.0', version: '>=2.66')

subdir('lid')

lid_install_dir = get_option('datadir') / 'qemu-lid/libs'
lidc_sources = [lid_reader_sources, lidc_frontend_sources,
                files('lidc/against.c', 'lidc/dump.c', 'lidc/main.c')]
lidc_args = [
  '-DLIDC_VERSION_STRING="@0@"'.format(meson.project_version()),
  '-DLIDS_FROM_BUILD="@0@"'.format(meson.project_source_root() / 'libs'),
  '-DLIDS_FROM_BIN="@0@"'.format('..' / lid_install_dir),
]

# libclang has no pkg-config file, and Debian keeps its headers apart.
llvm_roots = []
foreach version : range(14, 30)
  llvm_roots += '/usr/lib/llvm-@0@'.format(version)
endforeach
cc = meson.get_compiler('c')
lidc_import = dependency('', required: false)
foreach root : meson.is_cross_build() or get_option('import').disabled() ? [] : ['/usr'] + llvm_roots
  if not lidc_import.found() and import('fs').exists(root / 'include/clang-c/Index.h')
    lidc_import = declare_dependency(
      sources: files('lidc/import/headers.c', 'lidc/import/import.c', 'lidc/import/layouts.c',
                     'lidc/import/types.c'),
      compile_args: ['-DHAVE_LIBCLANG', '-idirafter', root / 'include'],
      dependencies: cc.find_library('clang', dirs: root / 'lib'))
  endif
endforeach
get_option('import').require(lidc_import.found(), error_message: 'libclang was not found')
lidc = executable('lidc', lidc_sources, c_args: lidc_args, dependencies: [glib, lidc_import],
                  install: true)

# A compiled LID is the same for every host, so a cross build need not emulate lidc.
lidc_for_build = lidc
if meson.is_cross_build() and add_languages('c', native: true, required: false)
  build_glib = dependency('glib-2.0', native: true, required: false)
  if build_glib.found()
    lidc_for_build = executable('lidc-for-build', lidc_sources, native: true,
                                c_args: project_args + lidc_args, dependencies: build_glib)
  endif
endif
subdir('libs')

parts_install_dir = 'lib/qemu-lid'
shared_module('newer-libc', 'lid/libc/newer.c', name_prefix: '', dependencies: dependency('dl'),
              c_args: ['-Wno-missing-prototypes', '-U_FORTIFY_SOURCE'],
              install: true, install_dir: parts_install_dir)

subdir('tcg/image')
subdir('tcg/store')
subdir('tools')
executable('qemu-lid', tools_sources, dependencies: tools_dependencies,
           c_args: '-DLID_VERSION="@0@"'.format(meson.project_version()), install: true)

sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
executable('unit-runtime', 'tests/unit/runtime.c', lid_reader_sources, lid_verdict_sources,
           lid_runtime_sources, lidc_frontend_sources, dependencies: glib,
           c_args: sanitizers + ['-O1'], link_args: sanitizers, build_by_default: false)

qemu_tree = get_option('qemu_tree')
if qemu_tree == ''
  qemu_tree = meson.project_build_root() / 'qemu-src'
endif
build_qemu = [files('scripts/build-qemu'), '--tree', qemu_tree, '--output', '@OUTPUT0@']
guests = ['x86_64']
if host_machine.cpu_family() == 'x86_64' and not get_option('stock')
  guests += 'aarch64'
  build_qemu += ['--guest', 'aarch64']
endif
static_suffix = ''
if get_option('stock')
  build_qemu += '--stock'
elif get_option('static')
  build_qemu += '--static'
  static_suffix = '-static'
endif
emulator_names = []
foreach guest : guests
  emulator_names += 'qemu-' + guest
  if static_suffix != ''
    emulator_names += 'qemu-' + guest + static_suffix
  endif
endforeach
compat_names = []
if get_option('i386') and not get_option('stock')
  build_qemu += ['--compat', 'i386']
  compat_names += 'qemu-lid-i386'
endif
if meson.is_cross_build()
  build_qemu += ['--triplet', host_machine.cpu_family() + '-linux-gnu',
                 '--sysroot', meson.get_external_property('sys_root', '')]
endif
build_qemu += ['--', get_option('werror') ? '--enable-werror' : '--disable-werror']

# packaging/ installs the others under their real names.
install_dirs = []
foreach name : emulator_names + compat_names
  install_dirs += name in compat_names ? get_option('bindir') : false
endforeach

# QEMU's own Ninja knows what is out of date.
emulator = custom_target('qemu',
                         output: emulator_names + compat_names,
                         install: true,
                         install_dir: install_dirs,
                         command: build_qemu + get_option('qemu_configure'),
                         build_always_stale: true,
                         build_by_default: true,
                         console: true)

subdir('packaging')
