# SPDX-License-Identifier: GPL-2.0-or-later

tools_sources = files(
  'binfmt.c',
  'main.c',
)

# What the tool shares with the emulator.
tools_sources += files(
  '../linux-user/config-file.c',
  '../linux-user/location.c',
  '../linux-user/program.c',
  '../linux-user/settings.c',
)
tools_dependencies = [glib]
