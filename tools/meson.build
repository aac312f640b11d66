# SPDX-License-Identifier: GPL-2.0-or-later

tools_sources = files(
  'advice.c',
  'binfmt.c',
  'bundle.c',
  'cache.c',
  'cache-compile.c',
  'explain.c',
  'fetch.c',
  'guests.c',
  'main.c',
  'needed.c',
  'objects.c',
  'profile.c',
  'profile-data.c',
)

# What the tool shares with the emulator.
tools_sources += files(
  '../linux-user/aarch64/evaluate.c',
  '../linux-user/aarch64/machine.c',
  '../linux-user/process/program.c',
  '../linux-user/settings/config-file.c',
  '../linux-user/settings/judging.c',
  '../linux-user/settings/location.c',
  '../linux-user/settings/settings.c',
  '../linux-user/x86_64/evaluate.c',
  '../linux-user/x86_64/machine.c',
)
tools_sources += [lid_reader_sources, lid_verdict_sources, lidc_frontend_sources]
tools_sources += [tb_cache_image_sources, tb_cache_store_sources]
tools_dependencies = [glib, xxhash]

subdir('containers')
subdir('fetch')
