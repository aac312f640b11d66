# SPDX-License-Identifier: GPL-2.0-or-later
"""Inserts rows one by one, then reads each back."""

import sqlite3
import sys

rows = int(sys.argv[1])
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE t(id INTEGER PRIMARY KEY, k INTEGER, name TEXT)")
for i in range(rows):
    db.execute("INSERT INTO t VALUES(?, ?, ?)", (i, i * 7919 % 100003, f"name-{i}"))
db.commit()
print(sum(k + len(name) for k, name in db.execute("SELECT k, name FROM t")))
