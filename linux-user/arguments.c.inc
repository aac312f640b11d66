/*
 * qemu-lid's rows of arg_table; included by linux-user/main.c
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define SETTING_ARGUMENT(field, kind, flag, variable, argument, help) \
    { flag, variable, sizeof(argument) > 1, handle_arg_elsewhere, argument, \
      help },

SETTINGS_OPTIONS(SETTING_ARGUMENT)
{ "launcher", "", true, child_add_launcher_word, "word",
  "a word of the command that starts a child emulator" },
{ "inherit", "", false, handle_arg_elsewhere, "",
  "internal: the options come from a parent emulator" },
{ "handed-over", "", false, handle_arg_elsewhere, "",
  "internal: the static build started this one" },
{ "execfd", "", true, handle_arg_execfd, "fd",
  "internal: the program is already open" },
{ "execfn", "", true, handle_arg_execfn, "path",
  "internal: the name by which the program was executed" },
