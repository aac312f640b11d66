# SPDX-License-Identifier: GPL-2.0-or-later

if host_arch == 'aarch64'
  # TCG_CALL_LIGHT needs the registers of the pins and of the vectors kept.
  light_flags = ['-mgeneral-regs-only', '-ffixed-x6', '-ffixed-x7', '-fno-lto']
  foreach number : [8, 9, 10, 11, 12, 13, 14, 15, 18]
    light_flags += '-fcall-saved-x@0@'.format(number)
  endforeach
  light_flags += cc.get_supported_arguments('-fzero-call-used-regs=skip')

  x87_arithmetic = static_library('x87-arithmetic', 'arithmetic.c', genh,
                                  c_args: light_flags, dependencies: glib)
  lid_libraries += x87_arithmetic
  lid_ss.add(when: 'TARGET_X86_64', if_true: declare_dependency(link_with: x87_arithmetic))
endif
