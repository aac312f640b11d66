/*
 * A library for guest.c to open.  Builds differ in one constant.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
int plugin(void)
{
    return VALUE;
}
