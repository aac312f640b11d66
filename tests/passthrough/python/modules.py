# SPDX-License-Identifier: GPL-2.0-or-later
"""Uses each of Python's modules that calls a described library."""

import bz2
import ctypes
import hashlib
import lzma
import math
import sqlite3
import ssl
import zlib

data = repr([math.tan(i) * math.log(i) for i in range(1, 2000)]).encode()
for packed, module in (zlib.compress(data, 9), zlib), (bz2.compress(data), bz2), \
        (lzma.compress(data, preset=0), lzma):
    print(len(packed), hashlib.sha3_256(packed).hexdigest(), module.decompress(packed) == data)
    try:
        module.decompress(packed[:40] + bytes(40) + packed[80:])
    except Exception as error:
        print(repr(error))
print(hashlib.scrypt(b"word", salt=b"salt", n=16, r=1, p=1).hex())


class Product:
    value = 1

    def step(self, factor):
        self.value *= factor

    def finalize(self):
        return self.value


db = sqlite3.connect(":memory:")
db.set_trace_callback(print)
db.create_aggregate("product", 1, Product)
db.create_function("invert", 1, lambda x: 1 / x)
db.create_collation("by_length", lambda a, b: len(a) - len(b))
db.execute("CREATE TABLE t(n, word)")
db.executemany("INSERT INTO t VALUES (?, ?)", [(2, "three"), (5, "é"), (7, b"\0\1")])
print(db.execute("SELECT product(n), max(word COLLATE by_length) FROM t").fetchall())
try:
    db.execute("SELECT invert(0)")
except sqlite3.OperationalError as error:
    print(error)

context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
incoming = ssl.MemoryBIO()
incoming.write(b"this is not a TLS server\r\n")
try:
    context.wrap_bio(incoming, ssl.MemoryBIO(), server_hostname="server").do_handshake()
except ssl.SSLError as error:
    print(error.library, error.reason)

libsqlite = ctypes.CDLL("libsqlite3.so.0")
libsqlite.sqlite3_mprintf.restype = ctypes.c_char_p
print(libsqlite.sqlite3_mprintf(b"%q %.1f", b"it's", ctypes.c_double(2.5)))
