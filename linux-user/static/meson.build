# SPDX-License-Identifier: GPL-2.0-or-later
# The static emulator: the same objects, linked again. Read after QEMU's own executables.

# QEMU's dependency objects would bring their shared libraries along.
static_objects = [lib.extract_all_objects(recursive: true)]
foreach library : [libgdb_user, libhwcore, libqom, libtcg_user] + lid_libraries
  static_objects += library.extract_all_objects(recursive: false)
endforeach

static_link_args = ['-static-pie', libqemuutil.full_path(), '-lm']
foreach function : ['dlopen', 'getaddrinfo', 'getpwnam_r', 'getpwuid', 'getpwuid_r']
  static_link_args += '-Wl,--wrap=' + function
endforeach

executable('qemu-' + target_name + '-static', 'hand-over.c', 'no-loading.c',
           objects: static_objects,
           dependencies: [dependency('glib-2.0', static: true, required: false), threads],
           link_depends: libqemuutil,
           link_args: static_link_args,
           build_by_default: false)
