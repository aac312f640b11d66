# SPDX-License-Identifier: GPL-2.0-or-later
# Read by the outer build and by QEMU's.

lid_reader_sources = files(
  'compiled.c',
  'elf-symbols.c',
  'elf.c',
  'exp-ties.c',
  'verify.c',
)

# Choosing LIDs and judging libraries, which need no emulator.
lid_verdict_sources = files(
  'catalog.c',
  'verdict.c',
)

lid_runtime_sources = files(
  'abi/aarch64.c',
  'abi/x86_64.c',
  'call.c',
  'closure.c',
  'emulator.c',
  'fork.c',
  'function.c',
  'host/' + host_machine.cpu_family() + '.S',
  'host-function.c',
  'host-object.c',
  'interpose.c',
  'libc/heap.c',
  'libc/imports.c',
  'libc/loader.c',
  'libc/outputs.c',
  'libc/process.c',
  'libc/stdio.c',
  'libc/threads.c',
  'link.c',
  'in-place.c',
  'marshal.c',
  'module.c',
  'plan.c',
  'pointer.c',
  'stack.c',
  'usage.c',
  'varargs.c',
  'waiting.c',
)

# The front end is listed here because Meson would give lidc/meson.build the
# directory build/lidc, which is the name of the program.
lidc_frontend_sources = files(
  '../lidc/attributes.c',
  '../lidc/compile.c',
  '../lidc/declare.c',
  '../lidc/signature.c',
  '../lidc/source.c',
  '../lidc/types.c',
  '../lidc/writer.c',
  '../lidc/x86_64.c',
)
lidc_frontend_sources += custom_target('lidc-parser',
  input: '../lidc/parser.y',
  output: ['parser.c', 'parser.h'],
  command: [find_program('bison'), '-Wall', '-Wno-precedence', '--defines=@OUTPUT1@',
            '-o', '@OUTPUT0@', '@INPUT@'])
lidc_frontend_sources += custom_target('lidc-lexer',
  input: '../lidc/lexer.l',
  output: 'lexer.c',
  command: [find_program('flex'), '-o', '@OUTPUT@', '@INPUT@'])
