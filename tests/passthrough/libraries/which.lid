/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libwhich.so.1" [stateful, version(which_version)];

const si8 *which_side();
[leaf] const si8 *which_leaf_side();
const si8 *which_ifunc_side();
si32 which_version();
si32 which_count();
si32 which_answer();
