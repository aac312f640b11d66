# SPDX-License-Identifier: GPL-2.0-or-later

tools_sources = files(
  'binfmt.c',
  'bundle.c',
  'cache.c',
  'explain.c',
  'main.c',
  'needed.c',
  'profile.c',
  'profile-data.c',
)

# What the tool shares with the emulator.
tools_sources += files(
  '../linux-user/config-file.c',
  '../linux-user/location.c',
  '../linux-user/program.c',
  '../linux-user/settings.c',
  '../linux-user/x86_64/decode.c',
)
tools_sources += [lid_reader_sources, lid_verdict_sources, lidc_frontend_sources]
tools_sources += tb_cache_store_sources
tools_dependencies = [glib, xxhash]
