# SPDX-License-Identifier: GPL-2.0-or-later

foreach module : ['__init__', 'apt', 'apt_sources', 'catalog', 'command', 'conda', 'elf', 'finding',
                  'packages', 'store', 'wheels']
  configure_file(input: module + '.py', output: module + '.py', copy: true,
                 install_dir: parts_install_dir / 'tools/fetch')
endforeach
