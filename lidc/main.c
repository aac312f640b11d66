/*
 * lidc: the LID compiler's command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "lidc/commands.h"
#include "lidc/front/compile.h"

#define EXIT_USAGE 2

static const char help[] =
"Usage: lidc [compile] FILE.lid [-o OUTPUT] [--depfile FILE]\n"
"       lidc check FILE [--against LIBRARY.so]...\n"
"       lidc dump FILE [FUNCTION]...\n"
"       lidc import HEADER... [OPTION]... [-- CLANG-OPTION...]\n"
"\n"
"  compile  Write a compiled LID, by default FILE.lidc beside its source\n"
"  check    Report errors in a LID, and where it and a library disagree\n"
"  dump     Show where the guest keeps each argument and result\n"
"  import   Write a LID from C headers, by default to standard output\n"
"\n"
"  -o, --output FILE      Where to write; - is standard output\n"
"  -I DIR                 Look for included LIDs, or headers, here too\n"
"  --depfile FILE         List the files that were read, as a make rule\n"
"  --against LIBRARY.so   check: compare with this library's exports\n"
"                         import: describe just these exports\n"
"  -h, --help             Show this help\n"
"  --version              Show the version\n"
"\n"
"For import only:\n"
"  --library SONAME       The library's name, if --against does not give it\n"
"  --fragment             Leave out the library line, for a file to include\n"
"  --undeclared WHAT      For exports in no header: review (the default),\n"
"                         guest, unsupported or omit\n"
"  -D NAME[=VALUE]        Define a macro\n"
"  --x86-64 OPTION        Give clang an option for this target only,\n"
"  --aarch64 OPTION       such as --sysroot=DIR\n";

static struct {
    char **words;
    char *output;
    char *depfile;
    char **include_dirs;
    char **against;
    char **defines;
    char **after_dashes;
    LidcImport import;
} options;

bool lidc_fail(const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list args;

    va_start(args, format);
    message = g_strdup_vprintf(format, args);
    va_end(args);
    fprintf(stderr, "lidc: %s\n", message);
    return false;
}

static void G_GNUC_NORETURN usage_error(const char *message)
{
    lidc_fail("%s; see lidc --help", message);
    exit(EXIT_USAGE);
}

static bool is_special(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* A file is replaced in one step: an emulator may have the old one mapped. */
static bool write_output(const char *path, const void *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    bool to_stdout = !strcmp(path, "-");

    if (to_stdout || is_special(path)) {
        FILE *stream = to_stdout ? stdout : fopen(path, "w");

        return (stream && fwrite(data, 1, size, stream) == size &&
                !fclose(stream)) ||
               lidc_fail("cannot write %s: %s", path, strerror(errno));
    }
    return g_file_set_contents_full(path, data, size,
                                    G_FILE_SET_CONTENTS_CONSISTENT |
                                    G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    0666, &error) ||
           lidc_fail("cannot write %s: %s", path, error->message);
}

static void append_make_word(GString *rule, const char *path)
{
    for (; *path; path++) {
        if (strchr(" #$", *path)) {
            g_string_append_c(rule, *path == '$' ? '$' : '\\');
        }
        g_string_append_c(rule, *path);
    }
}

static bool write_depfile(const char *target, const GPtrArray *inputs)
{
    g_autoptr(GString) rule = g_string_new(NULL);

    append_make_word(rule, target);
    g_string_append_c(rule, ':');
    for (int i = 0; i < inputs->len; i++) {
        g_string_append_c(rule, ' ');
        append_make_word(rule, inputs->pdata[i]);
    }
    g_string_append_c(rule, '\n');
    return write_output(options.depfile, rule->str, rule->len);
}

static bool is_compiled(const char *path)
{
    char magic[sizeof(LID_MAGIC)] = "";
    FILE *stream = is_special(path) ? NULL : fopen(path, "r");

    if (stream) {
        magic[fread(magic, 1, sizeof(magic) - 1, stream)] = 0;
        fclose(stream);
    }
    return !strcmp(magic, LID_MAGIC);
}

/* Where the LIDs that come with qemu-lid are, installed or in a checkout. */
static char *shipped_dir(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(self ?: ".");
    g_autofree char *ninja = g_build_filename(bin, "build.ninja", NULL);

    return g_canonicalize_filename(g_file_test(ninja, G_FILE_TEST_EXISTS)
                                   ? LIDS_FROM_BUILD : LIDS_FROM_BIN, bin);
}

static GBytes *compile_source(const char *path, GPtrArray *inputs)
{
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(GPtrArray) dirs = g_ptr_array_new();
    g_autofree char *shipped = shipped_dir();
    GBytes *bytes;

    for (char **dir = options.include_dirs; dir && *dir; dir++) {
        g_ptr_array_add(dirs, *dir);
    }
    g_ptr_array_add(dirs, shipped);
    g_ptr_array_add(dirs, NULL);
    bytes = lidc_compile_listing(path, (char **)dirs->pdata, diagnostics,
                                 inputs);
    fputs(diagnostics->str, stderr);
    return bytes;
}

/* Opens LID source or a compiled LID. */
static LidFile *load(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LidFile) file = lid_file_open(path, &error);

    if (lid_error_is_not_compiled(error)) {
        g_autoptr(GBytes) bytes = compile_source(path, NULL);

        g_clear_error(&error);
        if (!bytes) {
            return NULL;
        }
        file = lid_file_new(path, bytes, &error);
    }
    if (!file || !lid_file_verify(file, &error)) {
        lidc_fail("%s", error->message);
        return NULL;
    }
    return g_steal_pointer(&file);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat st_a, st_b;

    return !stat(a, &st_a) && !stat(b, &st_b) && S_ISREG(st_a.st_mode) &&
           st_a.st_dev == st_b.st_dev && st_a.st_ino == st_b.st_ino;
}

static bool is_safe_output(const char *output, char *const *inputs,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_same_file(output, inputs[i])) {
            return lidc_fail("the output would replace the input %s",
                             inputs[i]);
        }
    }
    return true;
}

static char *default_output(const char *path)
{
    int length = lid_name_has_suffix(path, LID_SOURCE_SUFFIX) ?
                 strrchr(path, '.') - path : strlen(path);

    return g_strdup_printf("%.*s" LID_COMPILED_SUFFIX, length, path);
}

static bool run_compile(char **files)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *output = g_strdup(options.output) ?:
                              default_output(files[0]);
    g_autoptr(GBytes) bytes = NULL;

    if (files[1]) {
        usage_error("compile takes one file");
    }
    if (!is_safe_output(output, files, 1)) {
        return false;
    }
    bytes = compile_source(files[0], inputs);
    if (!bytes) {
        /* An old output must not pass for this source's. */
        if (is_compiled(output)) {
            unlink(output);
        }
        return false;
    }
    return is_safe_output(output, (char **)inputs->pdata, inputs->len) &&
           (!options.depfile || write_depfile(output, inputs)) &&
           write_output(output, g_bytes_get_data(bytes, NULL),
                        g_bytes_get_size(bytes));
}

static bool run_check(char **files)
{
    bool valid = true;

    for (; *files; files++) {
        g_autoptr(LidFile) file = load(*files);

        valid &= file != NULL;
        for (char **path = options.against; file && path && *path; path++) {
            valid &= lidc_check_against(file, *path);
        }
    }
    return valid;
}

static bool run_dump(char **words)
{
    g_autoptr(LidFile) file = load(words[0]);
    g_autoptr(GString) out = g_string_new(NULL);
    const char *missing;

    if (!file) {
        return false;
    }
    missing = lidc_dump(file, (const char **)words + 1, out);
    if (missing) {
        return lidc_fail("%s does not describe '%s'", words[0], missing);
    }
    return write_output("-", out->str, out->len);
}

static void add_prefixed(GPtrArray *arguments, const char *prefix, char **words)
{
    for (; words && *words; words++) {
        g_ptr_array_add(arguments, g_strconcat(prefix, *words, NULL));
    }
}

static bool run_import(char **headers)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) out = g_string_new(NULL);
    const char *output = options.output ?: "-";

    add_prefixed(arguments, "-I", options.include_dirs);
    add_prefixed(arguments, "-D", options.defines);
    add_prefixed(arguments, "", options.after_dashes);
    g_ptr_array_add(arguments, NULL);
    options.import.headers = headers;
    options.import.clang_arguments = (char **)arguments->pdata;
    options.import.libraries = options.against;
#ifdef HAVE_LIBCLANG
    return is_safe_output(output, headers, g_strv_length(headers)) &&
           lidc_import(&options.import, out) &&
           write_output(output, out->str, out->len);
#else
    return lidc_fail("cannot import to %s: this lidc was built without "
                     "libclang", options.output ? output : "a LID");
#endif
}

typedef struct Command {
    const char *name;
    bool (*run)(char **words);
    const char *options;        /* their letters, as in all_options */
} Command;

static const Command commands[] = {
    { "compile", run_compile, "oIM" },
    { "check", run_check, "Ia" },
    { "dump", run_dump, "I" },
    { "import", run_import, "oIalfuDxA" },
};

static const struct option all_options[] = {
    { "output", required_argument, NULL, 'o' },
    { "depfile", required_argument, NULL, 'M' },
    { "against", required_argument, NULL, 'a' },
    { "library", required_argument, NULL, 'l' },
    { "fragment", no_argument, NULL, 'f' },
    { "undeclared", required_argument, NULL, 'u' },
    { "x86-64", required_argument, NULL, 'x' },
    { "aarch64", required_argument, NULL, 'A' },
    { "help", no_argument, NULL, 'h' },
    { "version", no_argument, NULL, 'V' },
    { }
};

static void push(char ***list, char *word)
{
    size_t length = *list ? g_strv_length(*list) : 0;

    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = word;
    (*list)[length + 1] = NULL;
}

static void set_option(int letter)
{
    static const char *const policies[] = {
        "review", "guest", "unsupported", "omit", NULL,
    };

    switch (letter) {
    case 'o':
        options.output = optarg;
        break;
    case 'M':
        options.depfile = optarg;
        break;
    case 'I':
        push(&options.include_dirs, optarg);
        break;
    case 'D':
        push(&options.defines, optarg);
        break;
    case 'a':
        push(&options.against, optarg);
        break;
    case 'l':
        options.import.soname = optarg;
        break;
    case 'f':
        options.import.fragment = true;
        break;
    case 'u':
        if (!g_strv_contains(policies, optarg)) {
            usage_error("--undeclared takes review, guest, unsupported "
                        "or omit");
        }
        options.import.undeclared = optarg;
        break;
    case 'x':
        push(&options.import.x86_64_arguments, optarg);
        break;
    case 'A':
        push(&options.import.aarch64_arguments, optarg);
        break;
    case 'h':
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        puts("lidc (qemu-lid) " LIDC_VERSION_STRING);
        exit(EXIT_SUCCESS);
    default:
        /* getopt has said what is wrong. */
        fputs("See lidc --help.\n", stderr);
        exit(EXIT_USAGE);
    }
}

/* Takes the command's name, if it is there, off the front of @words. */
static const Command *take_command(char ***words)
{
    for (int i = 0; *words && i < G_N_ELEMENTS(commands); i++) {
        if (!strcmp(**words, commands[i].name)) {
            ++*words;
            return &commands[i];
        }
    }
    if (*words && !strcmp(**words, "help")) {
        set_option('h');
    }
    if (*words && !strpbrk(**words, "./") && access(**words, F_OK)) {
        usage_error(g_strdup_printf("'%s' is no command or file", **words));
    }
    return &commands[0];
}

int main(int argc, char **argv)
{
    g_autoptr(GString) given = g_string_new(NULL);
    const Command *command;
    char **words;
    int letter;

    argv[0] = "lidc";
    while ((letter = getopt_long(argc, argv, "-o:I:D:h", all_options,
                                 NULL)) != -1) {
        if (letter == 1) {
            push(&options.words, optarg);
        } else {
            set_option(letter);
            g_string_append_c(given, letter);
        }
    }
    words = options.words;
    command = take_command(&words);
    if (strspn(given->str, command->options) != given->len) {
        usage_error("an option does not apply to this command");
    }
    if (command->run == run_import) {
        options.after_dashes = argv + optind;
    } else if (optind < argc) {
        size_t skipped = words - options.words;

        while (optind < argc) {
            push(&options.words, argv[optind++]);
        }
        words = options.words + skipped;
    }
    if (!words || !*words) {
        usage_error("no input file");
    }
    return command->run(words) ? EXIT_SUCCESS : EXIT_FAILURE;
}
