/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libtally.so.1" [stateful];

si64 tally_add(si64 amount);
si64 tally_add_twice(si64 amount);
si64 tally_add_one();
si64 tally_total();
void *tally_allocate();
