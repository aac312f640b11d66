/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libbench.so";

callback si64 step_fn(si64 n);

[leaf] si64 leaf_next(si64 n);
si64 other_next(si64 n);
si64 apply(step_fn step, si64 times);
si32 fib(si32 n);
