# SPDX-License-Identifier: GPL-2.0-or-later

specific_ss.add(files(
  'child.c',
  'child-env.c',
  'gate.c',
  'guest-object.c',
  'hook.c',
  'host-memory.c',
  'lock-order.c',
  'native-signal.c',
  'passthrough.c',
  'profile.c',
  'report.c',
  'sharing.c',
  'vfork.c',
  'x86_64/signal-state.c',
))

# The qemu-lid tool shares these.
specific_ss.add(files(
  'config-file.c',
  'location.c',
  'program.c',
  'settings.c',
  'tb-cache.c',
  'x86_64/callback-stub.c',
  'x86_64/decode.c',
  'x86_64/native-call.c',
  'x86_64/prologue.c',
))

if not get_option('prefer_static')
  specific_ss.add(when: capstone, if_true: files('lazy-capstone.c'))
endif

subdir('code')
subdir('memory')
