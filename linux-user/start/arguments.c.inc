/*
 * qemu-lid's rows of arg_table; included by linux-user/main.c
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifdef CONFIG_LID
#define SETTING_ARGUMENT(field, kind, flag, variable, argument, help) \
    { flag, variable, sizeof(argument) > 1, options_handled_elsewhere, \
      argument, help },

SETTINGS_OPTIONS(SETTING_ARGUMENT)
{ "disable-opt", "QEMU_DISABLE_OPT", true, techniques_disable, "name[,...]",
  "switch optimisations off (use 'help' for a list)" },
{ "launcher", "", true, child_add_launcher_word, "word",
  "a word of the command that starts a child emulator" },
{ "precompile", "", true, ahead_request, "alone|threaded",
  "internal: store the file's code in the cache, and run nothing" },
{ "inherit", "", false, options_handled_elsewhere, "",
  "internal: the options come from a parent emulator" },
{ "handed-over", "", false, options_handled_elsewhere, "",
  "internal: the static build started this one" },
{ "execfd", "", true, first_program_set_fd, "fd",
  "internal: the program is already open" },
{ "execfn", "", true, first_program_set_name, "path",
  "internal: the name by which the program was executed" },
{ "carry", "", true, carried_note, "key=value",
  "internal: state that lasts over an exec" },
#endif
