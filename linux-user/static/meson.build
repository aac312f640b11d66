# SPDX-License-Identifier: GPL-2.0-or-later
# The static emulator: the same objects, linked again. Read after QEMU's own executables.

static_glib = dependency('glib-2.0', static: true, required: false)
executable('qemu-x86_64-static', 'hand-over.c',
           objects: lib.extract_all_objects(recursive: true),
           dependencies: [static_glib, threads],
           link_depends: libqemuutil,
           link_args: ['-static-pie', '-Wl,--wrap=dlopen', libqemuutil.full_path(), '-lm'],
           build_by_default: false)
