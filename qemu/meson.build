# SPDX-License-Identifier: GPL-2.0-or-later
# Read inside QEMU's build, as qemu-lid/meson.build, beside links to our directories.

lid_version = configuration_data()
lid_version.set_quoted('LID_VERSION', fs.read('VERSION').strip())
configure_file(output: 'lid-version.h', configuration: lid_version)

subdir('lid')
subdir('linux-user')
subdir('target/i386')
subdir('tcg')

specific_ss.add(lid_reader_sources, lid_verdict_sources, lid_runtime_sources,
                lidc_frontend_sources)
