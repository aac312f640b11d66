# SPDX-License-Identifier: GPL-2.0-or-later
"""Times a matrix product, and prints as kernel.h describes."""

import os
import sys
import time

import numpy  # type: ignore[import-not-found]

clock = time.process_time if os.environ.get("BENCH_CLOCK") == "cpu" else time.perf_counter
order = int(sys.argv[1])
# Small whole numbers have exact sums, in whatever order a CPU's kernel adds them.
matrix = (numpy.arange(order * order) ** 2 % 17 - 8.0).reshape(order, order)
other = matrix.T.copy() + 1
costs = []
for _ in range(3):
    start = clock()
    product = matrix @ other
    costs.append(clock() - start)
print(product.trace(), abs(product).sum())
print("cost product", min(costs), file=sys.stderr)
