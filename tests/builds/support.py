# SPDX-License-Identifier: GPL-2.0-or-later
"""Small programs and libraries, written where a test needs them."""

from harness import compile_c


def from_text(output, source, *flags, compiler=None):
    output.parent.mkdir(parents=True, exist_ok=True)
    path = output.parent / "source.c"
    path.write_text("#include <stdio.h>\n" + source)
    compile_c(output, path, *flags, compiler=compiler)
    path.unlink()
    return output


def shared(output, source, *flags, soname=None, compiler=None):
    return from_text(output, source, "-shared", "-fPIC", f"-Wl,-soname,{soname or output.name}",
                     *flags, compiler=compiler)


def linked_to(*libraries):
    return [*libraries, *(f"-Wl,--disable-new-dtags,-rpath,{each.parent}" for each in libraries)]
