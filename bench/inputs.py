# SPDX-License-Identifier: GPL-2.0-or-later
"""Generates the workloads' input files."""

import array
import io
import itertools
import math
import random
import string
import subprocess
import tempfile
import wave
from pathlib import Path

FRAME_SIZE = 640, 360


def prose(size: int) -> str:
    """Made-up words with Zipf's frequencies, which compress about as well as English."""
    rng = random.Random(1)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) + " "
             for _ in range(5000)]
    words[10] = ".\n"
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return "".join(rng.choices(words, cum_weights=weights, k=size // 4))[:size].ljust(size)


def c_source(functions: int) -> str:
    """Functions that include no header, so that they compile in any sysroot."""
    return "struct node { struct node *next; long key; int data[8]; };\n" + "".join(f"""
long walk{n}(struct node *list, const char *text, int count)
{{
    long sum = {n};
    for (struct node *p = list; p; p = p->next) {{
        for (int i = 0; i < count; i++) {{
            switch ((p->key + text[i]) % {n % 5 + 4}) {{
            case 0: sum += p->data[i & 7] * {n + 3}; break;
            case 1: sum ^= sum >> {n % 13 + 1}; break;
            case 2: p->data[sum & 7] = sum / {n + 7}; break;
            default: sum -= text[i] == {n % 90 + 32} ? i : p->key;
            }}
        }}
    }}
    return sum;
}}
""" for n in range(functions))


def rsa_key(bits: int) -> str:
    return subprocess.check_output(["openssl", "genrsa", str(bits)], text=True,
                                   stderr=subprocess.DEVNULL)


def java_source(classes: int) -> str:
    return "import java.util.*;\nimport java.util.stream.*;\n" + "".join(f"""
class Tally{n}<T extends Comparable<T>> {{
    private final Map<T, List<String>> seen = new TreeMap<>();

    void add(T key, String text) {{
        for (String word : text.split(" ")) {{
            switch (word.length() % {n % 5 + 3}) {{
            case 0: seen.computeIfAbsent(key, k -> new ArrayList<>()).add(word + {n}); break;
            case 1: seen.remove(key); break;
            default: new Tally{n // 2}<String>().add(word, text.substring({n % 7 + 1}));
            }}
        }}
    }}

    Map<Integer, Long> lengths() {{
        return seen.values().stream().flatMap(List::stream).filter(word -> word.length() > {n % 4})
            .collect(Collectors.groupingBy(String::length, Collectors.counting()));
    }}
}}
""" for n in range(classes))


def video(frames: int) -> bytes:
    """Raw YUV 4:2:0, in which bands of a grainy landscape slide at different speeds."""
    rng, (width, height) = random.Random(1), FRAME_SIZE
    landscape = [bytes(int(120 + 50 * math.sin(x / 23 + y / 41) + 40 * math.sin(x * y / 9000))
                       + rng.randrange(12) for x in range(2 * width)) for y in range(height + 16)]

    def plane(frame: int, step: int) -> bytes:
        starts = [frame * (1 + y // 50) % width for y in range(height)]
        return b"".join(landscape[y + abs(frame % 30 - 15)][starts[y]:starts[y] + width:step]
                        for y in range(0, height, step))

    return b"".join(plane(frame, step) for frame in range(frames) for step in (1, 2, 2))


def photo(side: int) -> bytes:
    """A square PPM, tiled from frames of the landscape."""
    width, height = FRAME_SIZE
    frames = video(3)
    planes = [frames[n * width * height * 3 // 2:] for n in range(3)]
    pixels = bytearray(3 * width * height)
    for n, plane in enumerate(planes):
        pixels[n::3] = plane[:width * height]
    lines = [pixels[3 * width * y:3 * width * (y + 1)] for y in range(height)]
    rows = (b"".join(lines[(y + 37 * tile) % height]
                     for tile in range(side // width + 1))[:3 * side] for y in range(side))
    return f"P6\n{side} {side}\n255\n".encode() + b"".join(rows)


def av1_film(frames: int) -> bytes:
    width, height = FRAME_SIZE
    return subprocess.check_output(
        ["aomenc", "--quiet", "--rt", "--cpu-used=9", "--passes=1", "--target-bitrate=3000",
         "--ivf", "--i420", f"--width={width}", f"--height={height}", "-o", "-", "-"],
        input=video(frames), stderr=subprocess.DEVNULL)


def music(seconds: int) -> bytes:
    """A stereo WAV of fading notes over a little noise. It repeats after four seconds."""
    rng, rate = random.Random(1), 48000
    notes = [2 * math.pi * 220 * 2 ** (rng.randrange(24) / 12) / rate for _ in range(16)]
    samples = array.array("h", (
        int(9000 * (1 - n % 12000 / 12000) * math.sin(n * notes[n // 12000] * side)
            + 3000 * math.sin(n * notes[n // 48000] / 2)) + rng.randrange(200)
        for n in range(min(seconds, 4) * rate) for side in (1, 1.5)))
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes((samples.tobytes() * (seconds // 4 + 1))[:4 * rate * seconds])
    return output.getvalue()


def yaml_list(entries: int) -> str:
    words = prose(100_000).replace(".", "").split()
    return "".join(f"- n: {n}\n  tags: [{', '.join(words[n % 9000:n % 9000 + 6])}]\n"
                   for n in range(entries))


def xml_tree(entries: int) -> str:
    words = prose(100_000).split()
    lines = [" ".join(words[n:n + 12]) for n in range(9000)]
    return "<log>" + "".join(
        f'<entry n="{n}" kind="{words[n % 97]}">{lines[n % 9000]} &amp; more</entry>\n'
        for n in range(entries)) + "</log>"


def configure_script(checks: int) -> str:
    headers = "stdio stdlib string unistd fcntl errno signal time math dirent poll absent".split()
    functions = "fork mmap strdup getline pipe2 strlcpy qsort_r accept4 memmem absent".split()
    source = f"""
        AC_INIT([sample], [1])
        AC_PROG_CC
        AC_CHECK_HEADERS([{" ".join(f"{name}.h" for name in headers[:checks])}])
        AC_CHECK_FUNCS([{" ".join(functions[:checks])}])
        AC_CONFIG_FILES([Makefile])
        AC_OUTPUT"""
    with tempfile.TemporaryDirectory() as directory:  # for autoconf's cache
        return subprocess.check_output(["autoconf", "-"], text=True, input=source, cwd=directory)


def debian_package(files: int) -> bytes:
    """Text files, and a script that runs a few small programs."""
    text = prose(files * 10_000)
    contents = {f"usr/share/sample/{n}": text[n * 10_000:][:10_000] for n in range(files)}
    contents["DEBIAN/control"] = ("Package: sample\nVersion: 1\nArchitecture: all\n"
                                  "Maintainer: qemu-lid\nDescription: text\n")
    contents["DEBIAN/postinst"] = ('#!/bin/sh\ncd "$DPKG_ROOT/usr/share/sample"\n'
                                   "grep -c . 0 1 | sed s/:/=/ | sort >index\n")
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory, "sample")
        for name, content in contents.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content)
        (root / "DEBIAN/postinst").chmod(0o755)
        subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root], check=True,
                       stdout=subprocess.DEVNULL)
        return root.with_suffix(".deb").read_bytes()
