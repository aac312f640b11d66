# SPDX-License-Identifier: GPL-2.0-or-later
# Read by the outer build and by QEMU's.

tb_cache_store_sources = files('draft.c', 'listing.c', 'seed.c', 'store.c')
tb_cache_writing_sources = files('detach.c', 'writer.c')
