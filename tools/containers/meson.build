# SPDX-License-Identifier: GPL-2.0-or-later

tools_sources += files('command.c', 'engines.c', 'tree.c')

configure_file(input: 'images.py', output: 'images.py', copy: true,
               install_dir: parts_install_dir / 'tools/containers')
