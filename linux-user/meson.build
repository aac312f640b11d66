# SPDX-License-Identifier: GPL-2.0-or-later

lid_ss.add(files(
  'cache/ahead.c',
  'cache/entry-points.c',
  'cache/placing.c',
  'cache/saving.c',
  'cache/segments.c',
  'cache/stores.c',
  'code/checked.c',
  'code/file-writes.c',
  'memory/address-space.c',
  'memory/low-addresses.c',
  'memory/probe.c',
  'memory/sharing.c',
  'object/guest-object.c',
  'object/loading.c',
  'pages/advice.c',
  'pages/aside.c',
  'pages/backing.c',
  'pages/host-pages.c',
  'pages/map.c',
  'pages/place.c',
  'pages/remap.c',
  'passthrough/gate.c',
  'passthrough/hook.c',
  'passthrough/host-memory.c',
  'passthrough/native-signal.c',
  'passthrough/passthrough.c',
  'process/child-env.c',
  'process/child.c',
  'process/program.c',
  'process/vfork.c',
  'report/profile.c',
  'report/report.c',
  'settings/config-file.c',
  'settings/judging.c',
  'settings/location.c',
  'settings/settings.c',
  'start/first-program.c',
  'start/options.c',
))
lid_ss.add(when: 'TARGET_X86_64', if_true: files(
  'x86_64/callback-stub.c',
  'x86_64/cpu.c',
  'x86_64/evaluate.c',
  'x86_64/gate-code.c',
  'x86_64/machine.c',
  'x86_64/native-call.c',
  'x86_64/prologue.c',
  'x86_64/references.c',
  'x86_64/signal-state.c',
  'x86_64/system-call.c',
))
if host_machine.cpu_family() == 'x86_64'
  lid_ss.add(when: 'TARGET_X86_64', if_true: files('x86_64/region-gates.c'))
endif
specific_ss.add(when: 'TARGET_I386', if_true: files('x86_64/signal-state.c'))
lid_stubs += files('stubs/stubs.c')

# These serve every guest.
specific_ss.add(files('process/lock-order.c'))
if not get_option('prefer_static')
  specific_ss.add(when: capstone, if_true: files('start/lazy-capstone.c'))
endif
