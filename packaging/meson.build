# SPDX-License-Identifier: GPL-2.0-or-later

# The real names leave those of stock QEMU free, so that a package can drop the links.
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
}
configure_file(input: 'qemu-lid.pc.in', output: 'qemu-lid.pc', configuration: paths,
               install_dir: get_option('datadir') / 'pkgconfig')

# An entry for the host's own machine would capture every program, the emulator included.
foreach guest : guests
  if guest != host_machine.cpu_family()
    interpreter = prefix / get_option('bindir') / 'qemu-lid-' + guest + static_suffix
    configure_file(input: 'binfmt-@0@.conf.in'.format(guest),
                   output: 'zz-qemu-lid@0@.conf'.format(guest == 'x86_64' ? '' : '-' + guest),
                   configuration: {'INTERPRETER': interpreter}, install_dir: 'lib/binfmt.d')
  endif
endforeach

meson.add_install_script('install-config', files('qemu-lid.conf'),
                         prefix / get_option('sysconfdir'))

install_man('man/lidc.1', 'man/qemu-lid.1', 'man/qemu-lid.conf.5')
completed = ['lidc']
foreach guest : guests
  name = 'qemu-lid-' + guest
  completed += [name, 'qemu-' + guest]
  install_man('man' / name + '.1')
  if get_option('static')
    install_symlink(name + '-static.1', pointing_to: name + '.1',
                    install_dir: get_option('mandir') / 'man1')
  endif
endforeach

if compat_names.length() > 0
  install_symlink('qemu-lid-i386.1', pointing_to: 'qemu-lid-x86_64.1',
                  install_dir: get_option('mandir') / 'man1')
endif

completions = get_option('datadir') / 'bash-completion/completions'
install_data('completion.bash', rename: 'qemu-lid', install_dir: completions)
foreach command : completed
  install_symlink(command, pointing_to: 'qemu-lid', install_dir: completions)
endforeach

install_subdir('../docs', strip_directory: true,
               install_dir: get_option('datadir') / 'doc/qemu-lid')
