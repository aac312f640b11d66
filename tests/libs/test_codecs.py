# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's own programs on the native codecs and parsers."""

import array
import math
import shlex

import pytest
from harness import ROOT, run
from passthrough.building import assert_native, passes, with_all_libraries
from passthrough.debian import KEYRING

from bench import inputs

JPEG, PNG, WEBP = "libjpeg.so.62", "libpng16.so.16", "libwebp.so.7"
XML, JPEG2000 = "libxml2.so.2", "libopenjp2.so.7"
FONT = "/usr/share/fonts/truetype/glyphicons/glyphicons-halflings-regular.ttf"
GPG = "gpg --homedir . --batch --quiet --no-autostart --lock-never --no-random-seed-file"
PREPARE = f"""
    cjpeg photo.ppm > photo.jpg; pnmtopng photo.ppm > photo.png
    cwebp -quiet photo.ppm -o photo.webp
    head -c 900 photo.png > cut.png; head -c 900 photo.jpg > cut.jpg; head -c 900 tree.xml > cut.xml
    zstd -q --format=lz4 text -o text.lz4
    cp {FONT} font.ttf; woff2_compress font.ttf
    minisign -G -W -p public -s secret
    flac -s music.wav; opusenc --quiet music.wav music.opus; opj_compress -i photo.ppm -o photo.jp2
    lzop text; bgzip -k text
    {GPG} --passphrase secret --s2k-mode 1 -c text
"""
STYLE = """<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
    <output encoding="UTF-16"/><template match="/"><for-each select="//entry[@n mod 3 = 0]">
    <sort select="@kind"/><value-of select="concat(@n div 7, translate(., 'ab', 'AB'))"/>
    </for-each></template></stylesheet>"""
X264 = "x264 --quiet --no-progress --threads 2 --demuxer raw --input-res 64x64 --frames 9 -o -"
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
    "ftlint": ("libfreetype.so.6", None, "ftlint 24 font.ttf"),
    "ftdump": ("libfreetype.so.6", None, "ftdump -n -C font.woff2"),
    "xmllint": (XML, None, "xmllint --format --encode ISO-8859-2 tree.xml cut.xml"),
    "xmllint-sax": (XML, None, "xmllint --sax --maxmem 9000000 tree.xml"),
    "xsltproc": (XML, None, "xsltproc style.xsl tree.xml"),
    "pyyaml": ("libyaml-0.so.2", None, "python3 -I -c 'import yaml as y; "
               "print(y.dump(y.load(open(\"list.yaml\"), y.CLoader), Dumper=y.CDumper))'"),
    "grep": ("libpcre2-8.so.0", None, r"grep -onP '\b(\w+) (?!a)\w+ \1\b' text"),
    "factor": ("libgmp.so.10", None, f"factor {1000003 ** 3 * 999983 * (2 ** 127 - 1)}"),
    "gawk": ("libmpfr.so.6", None, "gawk -M -vPREC=900 "
             "'BEGIN { printf \"%.250f %d %s\", atan2(0, -1) + log(7), 3 ^ 700, -sqrt(2) }'"),
    "x264": ("libx264.so.164", "x264",
             f"sh -c '{X264} --qp 24 --cpu-independent text.yuv 2>/dev/null'"),
    "unflac": ("libFLAC.so.12", "flac", "flac -sdc music.flac"),
    "opj_compress": (JPEG2000, "openjpeg", "sh -ec 'opj_compress -i photo.ppm -o $$.jp2 "
                     "-threads 2 >/dev/null; cat $$.jp2'"),
    "bgzip": ("libdeflate.so.0", None, "bgzip -c -l 9 -@ 2 text"),
    "unbgzip": ("libdeflate.so.0", None, "bgzip -dc text.gz"),
    "lzop": ("liblzo2.so.2", None, "lzop -c text"),
    "lzop-best": ("liblzo2.so.2", None, "lzop -9c text"),
    "unlzop": ("liblzo2.so.2", None, "lzop -dc text.lzo"),
    "gpg": ("libgcrypt.so.20", None, f"{GPG} --passphrase secret -d text.gpg"),
    "gpg-keys": ("libgcrypt.so.20", None, f"{GPG} --no-default-keyring --trust-model always "
                 f"--keyring {KEYRING} --no-sig-cache --check-signatures bookworm"),
    "argon2": ("libargon2.so.1", None, "python3 -I -c 'from argon2.low_level import *; "
               "print(hash_secret(b\"secret\", b\"some salt\", 2, 512, 2, 32, Type.ID))'"),
    "xxhash": ("libxxhash.so.0", None, "python3 -I -c 'import xxhash as x; d = bytes(range(250)); "
               "print(x.xxh3_128_hexdigest(d * 9, 7), x.xxh64(d).digest(), x.xxh32(d).digest())'"),
}
# These compute in floats. Each command prints 16-bit samples, or what the last one makes them of.
INEXACT = {
    "opusenc": ("libopus.so.0", "opus", "opusenc --quiet --serial 1 music.wav -",
                "opusdec --quiet --no-dither - -"),
    "opusdec": ("libopus.so.0", "opus", "opusdec --quiet --no-dither music.opus -", "cat"),
    "lame": ("libmp3lame.so.0", "lame", "lame --quiet music.wav -",
             "lame --quiet --mp3input --decode -t - -"),
    "flac": ("libFLAC.so.12", "flac", "flac --totally-silent -8c music.wav",
             "flac -sdc --force-raw-format --endian=little --sign=signed -"),
    "convert": ("libfftw3.so.3", "fftw", "convert-im6.q16 photo.ppm -fft -ift -evaluate divide 2 "
                "-depth 16 -endian LSB rgb:-", "cat"),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("files")
    (directory / "photo.ppm").write_bytes(inputs.photo(150))
    (directory / "film.ivf").write_bytes(inputs.av1_film(3))
    (directory / "text").write_text(inputs.prose(50_000))
    (directory / "tree.xml").write_text(inputs.xml_tree(200))
    (directory / "style.xsl").write_text(STYLE)
    (directory / "list.yaml").write_text(inputs.yaml_list(20))
    (directory / "music.wav").write_bytes(inputs.music(1))
    (directory / "text.yuv").write_text(inputs.prose(60_000))
    result = run(["sh", "-ec", PREPARE], cwd=directory, env={"PATH": "/usr/bin"})
    assert result.status == 0, result.stderr
    return directory


# These use a shell, whose children stock QEMU would run directly.
SCRIPTED = "brotli", "unbrotli", "x264", "opj_compress"


@pytest.mark.parametrize("emulator, case", [
    *((host, case) for case in CASES for host in ("x86_64", "aarch64")),
    *(pytest.param("arm_guest_libraries", case, marks=pytest.mark.long)
      for case in CASES if case not in SCRIPTED),
], indirect=["emulator"])
def test_real_program(emulator, files, case):
    soname, lid, command = CASES[case]
    program, *arguments = shlex.split(command)
    result = emulator.same_as_direct(emulator.guest.system(f"/usr/bin/{program}"), *arguments,
                                     native=[soname], cwd=files,
                                     flags=["-lid", "auto", "-lid", lid] if lid else [])
    assert result.stdout or "cut" in case


@pytest.mark.parametrize("case", INEXACT)
def test_real_program_that_rounds(emulator, files, case):
    soname, lid, command, decode = INEXACT[case]
    made = emulator.scratch / "made"

    def samples(*prefix):
        result = emulator.reported("sh", "-ec", f'"$@" >{made}; {decode} <{made} >{made}.raw', "sh",
                                   *prefix, *f"/usr/bin/{command}".split(), cwd=files)
        assert result.status == 0, result.stderr
        return result, array.array("h", made.with_suffix(".raw").read_bytes())

    _, expected = samples()
    result, actual = samples(emulator.command, "-lid", "auto", "-lid", lid)
    assert_native(result, [soname])
    assert len(actual) == len(expected) > 50_000
    tolerance = 0 if emulator.host == "x86_64" or lid == "flac" else 0.03
    assert math.dist(actual, expected) <= tolerance * math.hypot(*expected)


@with_all_libraries
def test_errors_leave_by_longjmp(emulator, tmp_path):
    program = emulator.guest.compile(tmp_path / "errors", ROOT / "tests/libs/image-errors.c",
                                     "-ljpeg", "-lpng")
    assert passes(emulator, program, native=[JPEG, PNG]).stdout.count("Not a") == 3
