# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's own programs on codecs and parsers that go native."""

from dataclasses import replace
from pathlib import Path

from bench import inputs
from bench.model import NEAR_NATIVE, Command, Group, Row, Setup, Workload, within
from bench.system import System

FONT = 'cp "$0" font.ttf; woff2_compress font.ttf; woff2_decompress font.woff2'
SIGNATURE = """minisign -G -W -p key.pub -s key >/dev/null
               for i in 1 2 3 4 5 6 7 8; do minisign -S -s key -m "$0" -x signature; done
               minisign -V -q -p key.pub -m "$0" -x signature && echo good; rm key* signature"""

JPEG_2000 = 'opj_compress -i "$0" -o photo.jp2 >/dev/null'  # it prints its time
PI = 'BEGIN { print substr(sprintf("%.*f", digits, atan2(0, -1) + exp(1)), digits - 20) }'
POWER = 'BEGIN { n = 7 ^ power; print length(n ""), (n * n) % 1000003 }'
PASSWORD = """import sys; from argon2.low_level import hash_secret, Type
print(hash_secret(b"secret", b"some salt", int(sys.argv[1]), 65536, 1, 32, Type.ID))"""
CHECKSUMS = """import sys; from xxhash import *; data = open(sys.argv[1], "rb").read()
print(sum(xxh64_intdigest(data, n) + xxh3_64_intdigest(data, n) for n in range(40)))"""
EVENTS = 'import sys, yaml; print(yaml.CLoader(open(sys.argv[1], "rb")).raw_parse())'


def codec(name: str, title: str, soname: str, command: Command, lid: str = "auto") -> Workload:
    targets = [NEAR_NATIVE, within(1, "emulated")]
    return Workload(name, command, [Row(name, title, targets)], ours=Setup(lid),
                    variants={"emulated": Setup("libc,libm", emulates_libraries=True)},
                    native_libraries=[soname])


def opt_in(name: str, title: str, soname: str, command: Command) -> Workload:
    lid = f"auto,{name.removeprefix('lib')}"
    return replace(codec(name, title, soname, command, lid), portable=False)


def music(system: System, seconds: int) -> Path:
    return system.input(inputs.music, system.size(seconds, 2), "wav")


def photo(system: System, side: int) -> Path:
    return system.input(inputs.photo, system.size(side, 200), "ppm")


def text(system: System) -> Path:
    return system.input(inputs.prose, system.size(50_000_000, 1_000_000))


GROUP = Group("codecs", "Codecs and parsers passed through", [
    codec("jpeg", "cjpeg -progressive on 64 megapixels", "libjpeg.so.62", lambda system: [
        system.program("cjpeg"), "-progressive", photo(system, 8000)]),
    codec("png", "pnmtopng on 9 megapixels", "libpng16.so.16", lambda system: [
        system.program("pnmtopng"), "-force", photo(system, 3000)]),
    replace(codec("webp", "cwebp on 9 megapixels", "libwebp.so.7", lambda system: [
        system.program("cwebp"), "-quiet", photo(system, 3000), "-o", "-"], "auto,webp"),
        portable=False),
    codec("dav1d", "dav1d on 600 frames of 640×360", "libdav1d.so.6", lambda system: [
        system.program("dav1d"), "-q", "--threads=1", "--muxer=null", "-o", "-", "-i",
        system.input(inputs.av1_film, system.size(600, 10), "ivf")]),
    codec("expat", "xmlwf on a million elements", "libexpat.so.1", lambda system: [
        system.program("xmlwf"), system.input(inputs.xml_tree, system.size(1_000_000, 10_000))]),
    codec("lz4", "zstd --format=lz4 -9 on 50 MB", "liblz4.so.1", lambda system: [
        system.program("zstd"), "-c", "-9", "--format=lz4", text(system)]),
    replace(codec("brotli", "woff2 packs DejaVu Sans with Brotli, and unpacks it",
                  "libbrotlienc.so.1", lambda system: [
                      system.program("dash"), "-c", FONT,
                      system.find("usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")],
                  "auto,brotli-encoder"), portable=False, execs=True),
    replace(codec("sodium", "minisign hashes 50 MB nine times", "libsodium.so.23", lambda system: [
        system.program("dash"), "-c", SIGNATURE, text(system)], "auto,sodium"), execs=True),
    codec("freetype", "ftlint hints DejaVu Sans 100 times", "libfreetype.so.6", lambda system: [
        system.program("ftlint"), "-q", 64,
        *[system.find("usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")] * system.size(100, 2)]),
    codec("xml2", "xmllint on half a million elements", "libxml2.so.2", lambda system: [
        system.program("xmllint"), "--xpath", "count(//entry[contains(., 'qu')])",
        system.input(inputs.xml_tree, system.size(500_000, 10_000))]),
    codec("yaml", "PyYAML's C parser on half a million entries", "libyaml-0.so.2", lambda system: [
        system.program("python3"), "-c", EVENTS,
        system.input(inputs.yaml_list, system.size(500_000, 10_000))]),
    codec("pcre2", "grep -P on 50 MB, with the JIT", "libpcre2-8.so.0", lambda system: [
        system.program("grep"), "-cP", r"(\w+) \w+ \w+ \1 \1 \1", text(system)]),
    codec("gmp", "gawk -M prints 7 to the five millionth", "libgmp.so.10", lambda system: [
        system.program("gawk"), "-M", f"-vpower={system.size(5_000_000, 100_000)}", POWER]),
    codec("mpfr", "gawk -M finds a million digits of π + e", "libmpfr.so.6", lambda system: [
        system.program("gawk"), "-M", f"-vdigits={system.size(1_000_000, 30_000)}",
        f"-vPREC={system.size(3_400_000, 102_000)}", PI]),
    opt_in("fftw", "10,000 Fourier transforms of 16,384 points", "libfftw3.so.3", lambda system: [
        system.c_program("fourier", "-lfftw3"), system.size(5000, 50)]),
    opt_in("libx264", "x264 on 100 frames of 640×360", "libx264.so.164", lambda system: [
        system.program("x264"), "--quiet", "--no-progress", "--threads=1", "--demuxer=raw",
        "--input-res=640x360", "-o", "-", system.input(inputs.video, system.size(100, 3), "yuv")]),
    opt_in("opus", "opusenc on 100 seconds", "libopus.so.0", lambda system: [
        system.program("opusenc"), "--quiet", "--serial=1", music(system, 100), "-"]),
    opt_in("flac", "flac -8 on three minutes", "libFLAC.so.12", lambda system: [
        system.program("flac"), "--totally-silent", "-8c", music(system, 180)]),
    opt_in("lame", "lame on 50 seconds", "libmp3lame.so.0", lambda system: [
        system.program("lame"), "--quiet", music(system, 50), "-"]),
    replace(opt_in("openjpeg", "opj_compress on 2 megapixels", "libopenjp2.so.7", lambda system: [
        system.program("dash"), "-c", JPEG_2000, photo(system, 1500)]), execs=True),
    codec("deflate", "bgzip on 50 MB", "libdeflate.so.0", lambda system: [
        system.program("bgzip"), "-c", text(system)]),
    codec("lzo", "lzop -7 on 10 MB", "liblzo2.so.2", lambda system: [
        system.program("lzop"), "-7c",
        system.input(inputs.prose, system.size(10_000_000, 1_000_000))]),
    codec("gcrypt", "gpg hashes 50 MB seven ways", "libgcrypt.so.20", lambda system: [
        system.program("gpg"), "--no-keyring", "--no-options", "--print-mds", text(system)]),
    codec("argon2", "Argon2id, 12 passes over 64 MiB", "libargon2.so.1", lambda system: [
        system.program("python3"), "-c", PASSWORD, system.size(12, 1)]),
    codec("xxhash", "XXH64 and XXH3 on 50 MB, 40 times", "libxxhash.so.0", lambda system: [
        system.program("python3"), "-c", CHECKSUMS, text(system)]),
])
