# SPDX-License-Identifier: GPL-2.0-or-later
# Read inside QEMU's build, as qemu-lid/meson.build, beside links to our directories.

lid_version = configuration_data()
lid_version.set_quoted('LID_VERSION', fs.read('VERSION').strip())
configure_file(output: 'lid-version.h', configuration: lid_version)

# A guest that has a folder in linux-user/ gets the first; any other the second.
lid_ss = ss.source_set()
# Code that needs compiler flags of its own.
lid_libraries = []
lid_stubs = []

subdir('lid')
subdir('linux-user')
subdir('target/i386')
subdir('tcg')

lid_ss.add(lid_reader_sources, lid_verdict_sources, lid_runtime_sources, lidc_frontend_sources,
           declare_dependency(compile_args: '-DCONFIG_LID='))
specific_ss.add_all(when: 'TARGET_X86_64', if_true: lid_ss)
specific_ss.add(when: 'TARGET_X86_64', if_false: lid_stubs)
