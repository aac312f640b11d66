# SPDX-License-Identifier: GPL-2.0-or-later
# Read by the outer build and by QEMU's.

lid_reader_sources = files(
  'abi/aarch64.c',
  'abi/abi.c',
  'abi/x86_64.c',
  'elf/elf.c',
  'elf/symbols.c',
  'exact/exp-ties.c',
  'format/compiled.c',
  'format/peek.c',
  'format/sonames.c',
  'format/verify.c',
)

# Choosing LIDs and judging libraries, which need no emulator.
lid_verdict_sources = files(
  'judge/catalog.c',
  'judge/native-store.c',
  'judge/search.c',
  'judge/trait-values.c',
  'judge/traits.c',
  'judge/verdict.c',
)

lid_runtime_sources = files(
  'bind/bind.c',
  'bind/churn.c',
  'bind/dlopen.c',
  'bind/host-loading.c',
  'bind/link.c',
  'bind/replacements.c',
  'call/call.c',
  'call/closure.c',
  'call/host-function.c',
  'call/in-place.c',
  'call/marshal.c',
  'call/mirror.c',
  'call/pointer.c',
  'call/prepare.c',
  'call/stack.c',
  'emulator.c',
  'host/' + host_machine.cpu_family() + '.S',
  'host/waiting.c',
  'libc/fork.c',
  'libc/heap.c',
  'libc/outputs.c',
  'libc/process.c',
  'libc/stdio.c',
  'libc/threads.c',
  'object/host-object.c',
  'object/interpose.c',
  'object/module.c',
  'object/usage.c',
  'plan/plan.c',
  'plan/varargs.c',
)

# The front end is listed here because Meson would give lidc/meson.build the
# directory build/lidc, which is the name of the program.
lidc_frontend_sources = files(
  '../lidc/front/attributes.c',
  '../lidc/front/compile.c',
  '../lidc/front/declare.c',
  '../lidc/front/signature.c',
  '../lidc/front/source.c',
  '../lidc/front/traits.c',
  '../lidc/front/types.c',
  '../lidc/front/variants.c',
  '../lidc/front/writer.c',
  '../lidc/front/x86_64.c',
)
lidc_frontend_sources += custom_target('lidc-parser',
  input: '../lidc/front/parser.y',
  output: ['parser.c', 'parser.h'],
  command: [find_program('bison'), '-Wall', '-Wno-precedence', '--defines=@OUTPUT1@',
            '-o', '@OUTPUT0@', '@INPUT@'])
lidc_frontend_sources += custom_target('lidc-lexer',
  input: '../lidc/front/lexer.l',
  output: 'lexer.c',
  command: [find_program('flex'), '-o', '@OUTPUT@', '@INPUT@'])
