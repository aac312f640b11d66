# SPDX-License-Identifier: GPL-2.0-or-later
# The static emulator: the same objects, linked again. Read after QEMU's own executables.

# QEMU's dependency objects would bring their shared libraries along.
static_objects = []
foreach library : [libgdb_user, libhwcore, libqom, libtcg_user] + lid_libraries
  static_objects += library.extract_all_objects(recursive: false)
endforeach

static_link_args = ['-static-pie', libqemuutil.full_path(), '-lm']
foreach function : ['dlopen', 'getaddrinfo', 'getpwnam_r', 'getpwuid', 'getpwuid_r']
  static_link_args += '-Wl,--wrap=' + function
endforeach

static_glib = dependency('glib-2.0', static: true, required: false)
foreach guest : lid_guests
  name = 'qemu-' + guest.split('-')[0]
  if name in emulators
    executable(name + '-static', 'hand-over.c', 'no-loading.c',
               objects: [emulators[name].extract_all_objects(recursive: true), static_objects],
               dependencies: [static_glib, threads],
               link_depends: libqemuutil,
               link_args: static_link_args,
               build_by_default: false)
  endif
endforeach
