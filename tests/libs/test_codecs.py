# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's own programs on the native codecs and parsers."""

import shlex

import pytest
from harness import ROOT, compile_c, run
from passthrough.building import passes

from bench import inputs

JPEG, PNG, WEBP = "libjpeg.so.62", "libpng16.so.16", "libwebp.so.7"
FONT = "/usr/share/fonts/truetype/glyphicons/glyphicons-halflings-regular.ttf"
PREPARE = f"""
    cjpeg photo.ppm > photo.jpg; pnmtopng photo.ppm > photo.png
    cwebp -quiet photo.ppm -o photo.webp
    head -c 900 photo.png > cut.png; head -c 900 photo.jpg > cut.jpg; head -c 900 tree.xml > cut.xml
    zstd -q --format=lz4 text -o text.lz4
    cp {FONT} font.ttf; woff2_compress font.ttf
    minisign -G -W -p public -s secret
"""
# The library, the LID if it is opt-in, and a command that prints what it has made.
CASES = {
    "cjpeg": (JPEG, None, "cjpeg -progressive -optimize -quality 90 photo.ppm"),
    "cjpeg-fast": (JPEG, None, "cjpeg -dct fast -arithmetic -sample 2x1 photo.ppm"),
    "djpeg": (JPEG, None, "djpeg -bmp -scale 5/8 photo.jpg"),
    "djpeg-cut": (JPEG, None, "djpeg cut.jpg"),
    "jpegtran": (JPEG, None, "jpegtran -rotate 90 -crop 40x40+8+8 photo.jpg"),
    "pnmtopng": (PNG, None, "pnmtopng -interlace -gamma 0.6 photo.ppm"),
    "pngtopam": (PNG, None, "pngtopam -gamma 1.7 photo.png"),
    "pngtopam-cut": (PNG, None, "pngtopam cut.png"),
    "cwebp": (WEBP, "webp", "cwebp -quiet -mt photo.ppm -o -"),
    "dwebp": (WEBP, "webp", "dwebp -quiet photo.webp -ppm -o -"),
    "dav1d": ("libdav1d.so.6", None, "dav1d -q --threads 2 -i film.ivf --muxer md5 -o -"),
    "xmlwf": ("libexpat.so.1", None, "xmlwf -n tree.xml cut.xml"),
    "elementtree": ("libexpat.so.1", None, "python3 -I -S -c 'import xml.etree.ElementTree as E; "
                    "print([(e.attrib, e.text) for e in E.parse(\"tree.xml\").iter()])'"),
    "lz4": ("liblz4.so.1", None, "zstd -c -9 --format=lz4 text"),
    "unlz4": ("liblz4.so.1", None, "zstd -dc text.lz4"),
    "brotli": ("libbrotlienc.so.1", "brotli-encoder",
               "sh -ec 'cp font.ttf $$.ttf; woff2_compress $$.ttf >/dev/null; "
               "woff2_decompress $$.woff2; cat $$.ttf'"),
    "unbrotli": ("libbrotlidec.so.1", None,
                 "sh -ec 'cp font.woff2 $$.woff2; woff2_decompress $$.woff2; cat $$.ttf'"),
    "minisign": ("libsodium.so.23", "sodium",
                 "minisign -S -s secret -t note -m text -x /dev/stdout"),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("files")
    (directory / "photo.ppm").write_bytes(inputs.photo(150))
    (directory / "film.ivf").write_bytes(inputs.av1_film(3))
    (directory / "text").write_text(inputs.prose(50_000))
    (directory / "tree.xml").write_text(inputs.xml_tree(200))
    result = run(["sh", "-ec", PREPARE], cwd=directory, env={"PATH": "/usr/bin"})
    assert result.status == 0, result.stderr
    return directory


@pytest.mark.parametrize("case", CASES)
def test_real_program(emulator, files, case):
    soname, lid, command = CASES[case]
    program, *arguments = shlex.split(command)
    result = emulator.same_as_direct(f"/usr/bin/{program}", *arguments, native=[soname], cwd=files,
                                     flags=["-lid", "auto", "-lid", lid] if lid else [])
    assert result.stdout or "cut" in case


def test_errors_leave_by_longjmp(emulator, tmp_path):
    program = compile_c(tmp_path / "errors", ROOT / "tests/libs/image-errors.c", "-ljpeg", "-lpng")
    assert passes(emulator, program, native=[JPEG, PNG]).stdout.count("Not a") == 3
