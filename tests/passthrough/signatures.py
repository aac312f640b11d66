# SPDX-License-Identifier: GPL-2.0-or-later
"""Generates a library of functions with random signatures, its LID, and a program that uses it.

Each function hashes its arguments and makes its result from the hash. The program calls each
one, and also has the library call back a copy of it, so any misplaced byte changes the output.
"""

import random
from dataclasses import dataclass

MAX_PARAMETERS = 20

PRELUDE = """
#include <complex.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef _Bool ui1;
typedef int8_t si8;
typedef uint8_t ui8;
typedef int16_t si16;
typedef uint16_t ui16;
typedef int32_t si32;
typedef uint32_t ui32;
typedef int64_t si64;
typedef uint64_t ui64;
typedef float f32;
typedef double f64;
typedef float complex fcomplex32;
typedef double complex fcomplex;

static uint64_t state;

static __attribute__((noinline)) uint64_t next(void)
{
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

static __attribute__((noinline)) void mix(uint64_t bits)
{
    state ^= bits;
    next();
}

static __attribute__((noinline)) double next_float(void)
{
    return (int16_t)next() / 8.0;
}

static __attribute__((noinline)) void mix_float(double value)
{
    mix((int64_t)(value * 8));
}
"""


@dataclass(frozen=True)
class Scalar:
    name: str
    make: str = "next()"
    mix: str = "mix((uint64_t){0});"

    def leaves(self, path):
        yield self, path


@dataclass(frozen=True)
class Aggregate:
    name: str
    fields: tuple  # of (type, array length or 0)

    @property
    def definition(self):
        fields = (f"{kind.name} f{i}{f'[{length}]' * bool(length)};"
                  for i, (kind, length) in enumerate(self.fields))
        return f"{self.name} {{ {' '.join(fields)} }};"

    def leaves(self, path):
        used = self.fields[:1] if self.name.startswith("union") else self.fields
        for i, (kind, length) in enumerate(used):
            for suffix in [f"[{n}]" for n in range(length)] or [""]:
                yield from kind.leaves(f"{path}.f{i}{suffix}")


VOID = Aggregate("void", ())
INTEGERS = [Scalar("ui1", "next() & 1"), Scalar("void *", "(void *)next()"),
            *(Scalar(f"{sign}i{bits}") for sign in "su" for bits in (8, 16, 32, 64))]
FLOATS = [Scalar(name, "next_float()", "mix_float({0});") for name in ("f32", "f64")]
COMPLEX = [Scalar(name, "next_float(); {0} += I * next_float()",
                  "mix_float(creal({0})); mix_float(cimag({0}));")
           for name in ("fcomplex32", "fcomplex")]


def declare(kind, name):
    """C that defines a variable and fills it from the hash."""
    if kind is VOID:
        return ""
    fills = (f"{path} = {leaf.make.format(path)};" for leaf, path in kind.leaves(name))
    return f"{kind.name} {name}; {' '.join(fills)}"


def mix(kind, name):
    return " ".join(leaf.mix.format(path) for leaf, path in kind.leaves(name))


@dataclass
class Signature:
    name: str
    result: object
    parameters: list
    attribute: str

    def prototype(self, name):
        parameters = (f"{kind.name} a{i}" for i, kind in enumerate(self.parameters))
        return f"{self.result.name} {name}({', '.join(parameters) or 'void'})"

    def definition(self, name):
        body = " ".join(mix(kind, f"a{i}") for i, kind in enumerate(self.parameters))
        ending = "" if self.result is VOID else "return r;"
        return f"{self.prototype(name)} {{ {body} {declare(self.result, 'r')} {ending} }}"

    def call(self, function):
        arguments = [f"a{i}" for i in range(len(self.parameters))]
        target = "" if self.result is VOID else f"{self.result.name} r = "
        return (f"{' '.join(map(declare, self.parameters, arguments))} "
                f"{target}{function}({', '.join(arguments)}); {mix(self.result, 'r')}")


def random_aggregate(generator, name, earlier):
    # Structs of one floating type go in registers on AArch64, up to four members.
    small = [kind for kind in earlier if len(list(kind.leaves(""))) < 4]
    pool = generator.choice([FLOATS[:1] + COMPLEX[:1], FLOATS[1:] + COMPLEX[1:], INTEGERS,
                             INTEGERS + FLOATS * 4, INTEGERS + FLOATS * 3 + COMPLEX + small])
    fields = tuple((generator.choice(pool), generator.choice([0, 0, 0, 0, 0, 2, 3]))
                   for _ in range(generator.choice([1, 1, 2, 2, 2, 3, 4, 5])))
    return Aggregate(f"{generator.choice(['struct'] * 7 + ['union'])} {name}", fields)


def random_signature(generator, name, aggregates):
    pool = generator.choice([INTEGERS, FLOATS, INTEGERS + FLOATS * 5, aggregates,
                             (INTEGERS + FLOATS * 4 + COMPLEX) * 2 + aggregates])
    count = generator.randint(0, generator.choice([6, MAX_PARAMETERS]))
    result = generator.choice(generator.choice([pool, pool, aggregates, COMPLEX + [VOID]]))
    return Signature(name, result, generator.choices(pool, k=count),
                     generator.choice(["", "[leaf] ", "[pure] "]))


def generate(directory, seed, count):
    """Write random.c and random.lid, for librandom.so.1, and main.c."""
    generator = random.Random(seed)
    aggregates = []
    for number in range(40):
        aggregates.append(random_aggregate(generator, f"s{number}", aggregates))
    types = [kind.definition for kind in aggregates]

    lid = ['library "librandom.so.1" [stateful];', *types, "ui64 library_state();"]
    library = [PRELUDE, *types, "uint64_t library_state(void) { return state; }"]
    program = [PRELUDE, *types, "uint64_t library_state(void);"]
    main = []
    for number in range(count):
        each = random_signature(generator, f"function{number}", aggregates)
        name = each.name
        caller = f"void call_{name}({name}_type *callback)"
        lid += [f"{each.attribute}{each.prototype(name)};",
                f"callback {each.prototype(f'{name}_type')};",
                f"void call_{name}({name}_type callback);"]
        typedef = f"typedef {each.prototype(f'{name}_type')};"
        library += [typedef, each.definition(name), f"{caller} {{ {each.call('callback')} }}"]
        program += [typedef, f"{each.prototype(name)}; {caller};",
                    each.definition(f"guest_{name}"),
                    f"void use_{name}(void) {{ {each.call(name)} }}"]
        main += [f'use_{name}(); show("call {each.attribute}{each.prototype(name)}");',
                 f'call_{name}(guest_{name}); show("callback {each.prototype(name)}");']
    program += ['void show(const char *s) { printf("%lx %lx %s\\n", state, library_state(), s); }',
                "int main(void) {", *main, "}"]
    for name, lines in ("random.lid", lid), ("random.c", library), ("main.c", program):
        (directory / name).write_text("\n".join(lines) + "\n")
