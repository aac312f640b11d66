/*
 * The CBLAS test programs need this from Netlib's BLAS, and OpenBLAS lacks it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
int RowMajorStrg;
