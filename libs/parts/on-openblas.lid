/*
 * For a libblas.so.3 or liblapack.so.3 that is a front for OpenBLAS
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
trait "OpenBLAS" [text("OpenBLAS [0-9]*"), from("libopenblas.so.0"), words, only("[0-9]*"),
                  at_least];
