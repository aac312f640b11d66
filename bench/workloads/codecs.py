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


def codec(name: str, title: str, soname: str, command: Command, lid: str = "auto") -> Workload:
    targets = [NEAR_NATIVE, within(1, "emulated")]
    return Workload(name, command, [Row(name, title, targets)], ours=Setup(lid),
                    variants={"emulated": Setup("libc,libm")}, native_libraries=[soname])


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
])
