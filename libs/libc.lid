/*
 * The C library's string routines that give the same results on every host
 *
 * memcmp, strcmp and strncmp are not here: x86-64 returns the difference of
 * two bytes, and AArch64 another number of the same sign. Nor are strcpy and
 * its kin, which programs call on overlapping strings and get away with.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libc.so.6" [stateless, package("libc6")];

/* These mean the same in every release. */
trait "glibc" [newest_version("GLIBC_"), ignore("*")];

/* On x86-64, memcpy is memmove, and programs rely on it. */
[pure, via(memmove)] void *memcpy([range(n)] void *to, [range(n)] const void *from, uword n);
[pure] void *memmove([range(n)] void *to, [range(n)] const void *from, uword n);
[pure] void *memset(void *to, si32 c, uword n);

[pure] void *memchr(const void *s, si32 c, uword n);
[pure] void *memmem(const void *s, uword n, const void *part, uword part_size);
[pure] void *memrchr(const void *s, si32 c, uword n);
[pure] void *rawmemchr(const void *s, si32 c);

[pure] si8 *strchr([string] const si8 *s, si32 c);
[pure] si8 *strchrnul([string] const si8 *s, si32 c);
[pure] uword strcspn([string] const si8 *s, [string] const si8 *set);
[pure] uword strlen([string] const si8 *s);
[pure] uword strnlen(const si8 *s, uword n);
[pure] si8 *strpbrk([string] const si8 *s, [string] const si8 *set);
[pure] si8 *strrchr([string] const si8 *s, si32 c);
[pure] uword strspn([string] const si8 *s, [string] const si8 *set);
[pure] si8 *strstr([string] const si8 *s, [string] const si8 *part);
