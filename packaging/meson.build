# SPDX-License-Identifier: GPL-2.0-or-later

# The real names leave "qemu-x86_64" free, so that a package can drop the links.
foreach index : range(emulator_names.length())
  name = emulator_names[index]
  installed_name = name.replace('qemu-', 'qemu-lid-')
  custom_target(installed_name,
                input: emulator[index],
                output: installed_name,
                command: ['ln', '-f', '@INPUT@', '@OUTPUT@'],
                install: true,
                install_dir: get_option('bindir'))
  install_symlink(name, pointing_to: installed_name, install_dir: get_option('bindir'))
endforeach

prefix = get_option('prefix')
paths = {
  'PREFIX': prefix,
  'VERSION': meson.project_version(),
  'INTERPRETER': prefix / get_option('bindir') / installed_name,
}
configure_file(input: 'qemu-lid.pc.in', output: 'qemu-lid.pc', configuration: paths,
               install_dir: get_option('datadir') / 'pkgconfig')

# On x86-64 this entry would capture every program, the emulator included.
if host_machine.cpu_family() != 'x86_64'
  configure_file(input: 'binfmt.conf.in', output: 'zz-qemu-lid.conf', configuration: paths,
                 install_dir: 'lib/binfmt.d')
endif

meson.add_install_script('install-config', files('qemu-lid.conf'),
                         prefix / get_option('sysconfdir'))

install_man('man/lidc.1', 'man/qemu-lid.1', 'man/qemu-lid-x86_64.1', 'man/qemu-lid.conf.5')
if get_option('static')
  install_symlink('qemu-lid-x86_64-static.1', pointing_to: 'qemu-lid-x86_64.1',
                  install_dir: get_option('mandir') / 'man1')
endif

if compat_names.length() > 0
  install_symlink('qemu-lid-i386.1', pointing_to: 'qemu-lid-x86_64.1',
                  install_dir: get_option('mandir') / 'man1')
endif

completions = get_option('datadir') / 'bash-completion/completions'
install_data('completion.bash', rename: 'qemu-lid', install_dir: completions)
foreach command : ['lidc', 'qemu-lid-x86_64', 'qemu-x86_64']
  install_symlink(command, pointing_to: 'qemu-lid', install_dir: completions)
endforeach

install_subdir('../docs', strip_directory: true,
               install_dir: get_option('datadir') / 'doc/qemu-lid')
