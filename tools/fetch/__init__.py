# SPDX-License-Identifier: GPL-2.0-or-later
"""qemu-lid fetch: gets the native builds of a guest's libraries. tools/fetch.c starts it."""
