# SPDX-License-Identifier: GPL-2.0-or-later
# Read inside QEMU's build, as qemu-lid/meson.build, beside links to our directories.

lid_version = configuration_data()
lid_version.set_quoted('LID_VERSION', fs.read('VERSION').strip())
configure_file(output: 'lid-version.h', configuration: lid_version)

lid_guests = ['x86_64-linux-user']
if host_machine.cpu_family() == 'x86_64'
  lid_guests += 'aarch64-linux-user'
endif
foreach target : target_dirs
  if target in lid_guests
    config_target_mak += {target: config_target_mak[target] + {'CONFIG_LID_GUEST': 'y'}}
  endif
endforeach

# Those guests get the first; any other the second.
lid_ss = ss.source_set()
# Code that needs compiler flags of its own.
lid_libraries = []
lid_stubs = []

subdir('lid')
subdir('linux-user')
subdir('target')
subdir('tcg')

lid_ss.add(lid_reader_sources, lid_verdict_sources, lid_runtime_sources, lidc_frontend_sources,
           declare_dependency(compile_args: '-DCONFIG_LID='))
specific_ss.add_all(when: 'CONFIG_LID_GUEST', if_true: lid_ss)
specific_ss.add(when: 'CONFIG_LID_GUEST', if_false: lid_stubs)
