/*
 * qemu-lid: the administration tool
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <locale.h>
#include <stdio.h>
#include "lidc/front/compile.h"
#include "linux-user/settings/settings.h"
#include "tools/guests.h"
#include "tools/tool.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    { "explain", explain_command, "say which libraries would run natively" },
    { "profile", profile_command, "run a program and show where time went" },
    { "fetch", fetch_command, "get the native builds of a guest's libraries" },
    { "binfmt", binfmt_command, "have the kernel start the emulator itself" },
    { "bundle", bundle_command, "gather the emulator for use in containers" },
    { "containers", containers_command,
      "give every container the bundle and the cache" },
    { "cache", cache_command, "look after the translation cache" },
};

LidCatalog *tool_find_lids(char *const *names, GString *messages)
{
    LidSearch search = { settings.lid_path, lidc_compile_file };

    return lid_catalog_new(names, &search, messages);
}

LidCatalog *tool_catalog(void)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    LidCatalog *catalog = tool_find_lids(settings.lids, messages);

    fputs(messages->str, stderr);
    return catalog;
}

int tool_fail(int status, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "qemu-lid: %s\n", message);
    return status;
}

void tool_parse_options(const char *usage, const GOptionEntry *options,
                        bool stop_at_operand, int *argc, char ***argv)
{
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    gboolean help = false;
    const GOptionEntry common[] = {
        { "help", 'h', 0, G_OPTION_ARG_NONE, &help },
        { }
    };

    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_strict_posix(parser, stop_at_operand);
    g_option_context_add_main_entries(parser, common, NULL);
    g_option_context_add_main_entries(parser, options, NULL);
    if (!g_option_context_parse(parser, argc, argv, &error)) {
        exit(tool_fail(TOOL_EXIT_USAGE, "%s; try 'qemu-lid %s --help'",
                       error->message, **argv));
    }
    if (help) {
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    }
    if (*argc > 1 && !strcmp((*argv)[1], "--")) {
        (*argv)[1] = (*argv)[0];
        ++*argv;
        --*argc;
    }
    (*argv)[*argc] = NULL;
}

static void print_usage(FILE *out)
{
    fputs("Usage: qemu-lid COMMAND [OPTION...]\n\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(out, "  %-11s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\n'qemu-lid COMMAND --help' says more; --version prints the "
          "version.\n", out);
}

static int run(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(argv[0], "--version")) {
        puts("qemu-lid " LID_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!strcmp(argv[0], commands[i].name)) {
            return settings_finish(&error) ? commands[i].run(argc, argv) :
                   tool_fail(EXIT_FAILURE, "%s", error->message);
        }
    }
    return tool_fail(TOOL_EXIT_USAGE,
                     "no such command: '%s'; try 'qemu-lid --help'", argv[0]);
}

int main(int argc, char **argv)
{
    int status;

    setlocale(LC_CTYPE, "");
    guests_init();
    if (argc < 2) {
        print_usage(stderr);
        return TOOL_EXIT_USAGE;
    }
    status = run(argc - 1, argv + 1);
    if (fflush(stdout) || ferror(stdout)) {
        return tool_fail(EXIT_FAILURE, "cannot write the output");
    }
    return status;
}
