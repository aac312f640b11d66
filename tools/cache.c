/*
 * qemu-lid cache: looks after a directory of translated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include "linux-user/report/json.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tcg/store/listing.h"
#include "tools/cache-compile.h"
#include "tools/guests.h"
#include "tools/tool.h"

/* Seconds to wait for writers.  On a busy machine there is always one. */
#define PATIENCE        3
#define WARM_PATIENCE   60

static const char usage[] =
    "Usage: qemu-lid cache COMMAND [OPTION...]\n"
    "\n"
    "  stats                    count the images, their blocks and bytes\n"
    "  list                     show each image, most recently used first\n"
    "  verify                   check every image; fail if one is bad\n"
    "  warm -- PROGRAM [ARG...] run a program and store its code\n"
    "  compile PATH...          store the code of programs, their libraries,\n"
    "                           and of folders, without running any;\n"
    "                           - reads a list of files from standard input\n"
    "  prune                    remove bad images, and old ones over the "
    "limit\n"
    "  clear                    remove all images\n"
    "\n"
    "  --json                   print JSON\n"
    "  --dir DIR                work on DIR\n"
    "  --guest NAME             warm and compile: only for NAME, such as "
    "aarch64\n"
    "  --system                 work on the cache that serves every user\n"
    "  --max-size SIZE          the limit, such as 500M or 2G\n";

typedef struct Cache {
    const char *dir;
    bool is_system;
    bool json;
    char **program;
    char **paths;
    TbcStore store;         /* closed if the directory does not exist */
    TbcListing images;
} Cache;

#define IMAGE(cache, i) (&(cache)->images.entries[i])

/* Says nothing for work that takes under a second. */
static void show_progress(const char *verb, size_t done, size_t total)
{
    static int64_t due;
    int64_t now = g_get_monotonic_time();

    if (due && now >= due) {
        fprintf(stderr, "%s: %zu of %zu images\n", verb, done, total);
    }
    if (now >= due) {
        due = now + G_USEC_PER_SEC;
    }
}

static void print_json_string(const char *before, const char *text)
{
    g_autoptr(GString) out = g_string_new(before);

    lid_json_string(out, text);
    fputs(out->str, stdout);
}

static void begin_json(const Cache *cache)
{
    print_json_string("{\"directory\": ", cache->dir);
}

static char *size_text(uint64_t bytes)
{
    int unit = bytes >> 30 ? 3 : bytes >> 20 ? 2 : 1;

    return g_strdup_printf("%.1f %ciB", (double)bytes / (1 << 10 * unit),
                           " KMG"[unit]);
}

static bool open_cache(Cache *cache)
{
    TbcError error;
    uid_t user = cache->is_system ? 0 : geteuid();
    struct stat status;

    /* Root may look after a user's cache, since nothing in it is executed. */
    if (!cache->is_system && user == 0 && !lstat(cache->dir, &status)) {
        user = status.st_uid;
    }
    if (!strcmp(cache->dir, CONTAINER_HOSTS_CACHE)) {
        user = TBC_HOSTS_ROOT;
    }
    tbc_store_close(&cache->store);
    tbc_listing_clear(&cache->images);
    if (!tbc_store_open(&cache->store, cache->dir, user, &error)) {
        if (error.code != ENOENT) {
            tool_fail(EXIT_FAILURE, "%s: %s", cache->dir, error.message);
        }
        return error.code == ENOENT;
    }
    /* Count in the programs that have just ended. */
    for (int seconds = cache->program ? WARM_PATIENCE : PATIENCE;
         seconds > 0 && !tbc_store_wait(&cache->store, 1000); seconds--) {
        fputs("waiting for images to be written\n", stderr);
    }
    cache->images = tbc_store_list(&cache->store, false);
    return true;
}

/* Gives a header of zeros for a file that has none. */
static TbcHeader read_header(Cache *cache, const TbcEntry *entry)
{
    const TbcImage *image = tbc_store_map(&cache->store, entry->name,
                                          TBC_MAP_PEEK, NULL);
    TbcHeader header = { 0 };

    if (image) {
        header = *image;
        tbc_store_unmap(image);
    }
    return header;
}

static bool is_bad(Cache *cache, const TbcEntry *entry, TbcError *error)
{
    const TbcImage *image = tbc_store_map(&cache->store, entry->name,
                                          TBC_MAP_READ, error);
    bool is_sound;

    if (!image) {
        /* Another process may have evicted it. */
        return error->code != ENOENT;
    }
    is_sound = tbc_image_check_tables(image, error);
    tbc_store_unmap(image);
    return !is_sound;
}

static int stats(Cache *cache)
{
    uint64_t bytes = 0, blocks = 0;

    for (size_t i = 0; i < cache->images.count; i++) {
        TbcHeader header = read_header(cache, IMAGE(cache, i));

        show_progress("reading", i, cache->images.count);
        bytes += IMAGE(cache, i)->size;
        blocks += tbc_block_count(&header);
    }
    if (cache->json) {
        begin_json(cache);
        printf(", \"images\": %zu, \"blocks\": %" PRIu64 ", \"bytes\": %" PRIu64
               ", \"limit\": %" PRIu64 "}\n",
               cache->images.count, blocks, bytes, settings.tb_cache_size);
    } else {
        g_autofree char *used = size_text(bytes);
        g_autofree char *limit = size_text(settings.tb_cache_size);

        printf("directory  %s\nimages     %zu\nblocks     %" PRIu64 "\n"
               "size       %s of %s\n",
               cache->dir, cache->images.count, blocks, used, limit);
    }
    return EXIT_SUCCESS;
}

static void list_as_text(const TbcEntry *entry, TbcHeader *header)
{
    g_autoptr(GDateTime) used =
        g_date_time_new_from_unix_local(entry->used_ns / 1000000000);
    g_autofree char *when = used ? g_date_time_format(used, "%F %R") : NULL;
    g_autofree char *size = size_text(entry->size);

    for (char *p = header->object; *p; p++) {
        *p = g_ascii_iscntrl(*p) ? '?' : *p;
    }
    printf("%-8.8s  %-16s  %10s  %7u  %s\n", entry->name.text, when ?: "", size,
           tbc_block_count(header),
           header->file_size ? header->object : "(unreadable)");
}

static void list_as_json(const TbcEntry *entry, const TbcHeader *header)
{
    print_json_string("{\"file\": ", entry->name.text);
    print_json_string(", \"object\": ", header->object);
    printf(", \"blocks\": %u, \"bytes\": %" PRIu64 ", \"used\": %" PRId64 "}",
           tbc_block_count(header), entry->size, entry->used_ns / 1000000000);
}

static int list(Cache *cache)
{
    if (cache->json) {
        begin_json(cache);
        printf(", \"images\": [");
    } else {
        printf("%-8s  %-16s  %10s  %7s  %s\n",
               "KEY", "LAST USED", "SIZE", "BLOCKS", "OBJECT");
    }
    for (size_t i = cache->images.count; i-- > 0;) {
        TbcHeader header = read_header(cache, IMAGE(cache, i));

        if (cache->json) {
            list_as_json(IMAGE(cache, i), &header);
            fputs(i ? ", " : "", stdout);
        } else {
            list_as_text(IMAGE(cache, i), &header);
        }
    }
    fputs(cache->json ? "]}\n" : "", stdout);
    return EXIT_SUCCESS;
}

static int verify(Cache *cache)
{
    unsigned bad = 0;

    if (cache->json) {
        begin_json(cache);
        printf(", \"images\": %zu, \"bad\": [", cache->images.count);
    }
    for (size_t i = 0; i < cache->images.count; i++) {
        const char *name = IMAGE(cache, i)->name.text;
        TbcError error;

        show_progress("verifying", i, cache->images.count);
        if (!is_bad(cache, IMAGE(cache, i), &error)) {
            continue;
        }
        if (cache->json) {
            print_json_string(bad ? ", {\"file\": " : "{\"file\": ", name);
            print_json_string(", \"reason\": ", error.message);
            putchar('}');
        } else {
            printf("%s: %s\n", name, error.message);
        }
        bad++;
    }
    if (cache->json) {
        puts("]}");
    } else {
        printf("%zu images, %u bad%s\n", cache->images.count, bad,
               bad ? "; 'qemu-lid cache prune' removes them" : "");
    }
    return bad ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int report_removed(const Cache *cache, const TbcRemoved *removed)
{
    g_autofree char *size = size_text(removed->bytes);

    if (cache->json) {
        begin_json(cache);
        printf(", \"removed\": %" PRIu64 ", \"bytes\": %" PRIu64 "}\n",
               removed->files, removed->bytes);
    } else {
        printf("removed %" PRIu64 " files, %s\n", removed->files, size);
    }
    if (removed->error) {
        return tool_fail(EXIT_FAILURE, "%s: cannot remove every file: %s",
                         cache->dir, strerror(removed->error));
    }
    return EXIT_SUCCESS;
}

static int prune(Cache *cache)
{
    TbcRemoved removed = { 0 };

    for (size_t i = 0; i < cache->images.count; i++) {
        TbcError error;

        show_progress("verifying", i, cache->images.count);
        if (is_bad(cache, IMAGE(cache, i), &error)) {
            tbc_store_remove(&cache->store, IMAGE(cache, i), &removed);
        }
    }
    if (cache->store.fd >= 0) {
        tbc_store_prune(&cache->store, settings.tb_cache_size, &removed);
    }
    return report_removed(cache, &removed);
}

static int clear(Cache *cache)
{
    TbcRemoved removed = { 0 };

    for (size_t i = 0; i < cache->images.count; i++) {
        show_progress("removing", i, cache->images.count);
        tbc_store_remove(&cache->store, IMAGE(cache, i), &removed);
    }
    if (cache->store.fd >= 0) {
        tbc_store_clear(&cache->store, &removed);
    }
    return report_removed(cache, &removed);
}

static void send_output_to_stderr(void *opaque)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* Those that make an emulator fill this cache. */
static void add_flags(GStrvBuilder *builder, const Cache *cache)
{
    g_autofree char *limit = g_strdup_printf("%" PRIu64,
                                             settings.tb_cache_size);

    g_strv_builder_add_many(builder, "-tb-cache", cache->dir,
                            "-tb-cache-size", limit, NULL);
    if (cache->is_system) {
        g_strv_builder_add_many(builder, "-tb-cache-system", "off", NULL);
    }
}

/* Returns the program's status as a shell would, or -1. */
static int run_program(const Cache *cache, const char *program, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) command = NULL;
    int status;

    g_strv_builder_add(builder, guests_emulator(guest_machine));
    add_flags(builder, cache);
    g_strv_builder_add_many(builder, "-0", cache->program[0], program, NULL);
    g_strv_builder_addv(builder, (const char **)cache->program + 1);
    command = g_strv_builder_end(builder);
    if (!g_spawn_sync(NULL, command, NULL,
                      G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_SEARCH_PATH,
                      cache->json ? send_output_to_stderr : NULL, NULL,
                      NULL, NULL, &status, error)) {
        return -1;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool open_for_writing(Cache *cache)
{
    mode_t mode = cache->is_system ? 0755 : 0700;
    TbcError refusal;

    if (cache->is_system && geteuid() != 0) {
        return tool_fail(false, "only root can fill the system cache");
    }
    tbc_store_close(&cache->store);
    return (tbc_store_create(cache->dir, mode, &refusal) &&
            tbc_store_open(&cache->store, cache->dir, geteuid(), &refusal) &&
            tbc_store_is_writable(&cache->store, &refusal)) ||
           tool_fail(false, "%s: %s", cache->dir, refusal.message);
}

static int compile(Cache *cache)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) flags = NULL;

    add_flags(builder, cache);
    flags = g_strv_builder_end(builder);
    return guests_check_emulator() && open_for_writing(cache)
           ? cache_compile(cache->paths, flags, cache->dir, cache->json)
           : EXIT_FAILURE;
}

static int warm(Cache *cache)
{
    g_autofree char *program = g_find_program_in_path(cache->program[0]);
    g_autoptr(GError) error = NULL;
    int status;

    if (!program) {
        return tool_fail(EXIT_FAILURE, "%s: no such program",
                         cache->program[0]);
    }
    guests_select_for(program);
    if (!guests_check_emulator() || !open_for_writing(cache)) {
        return EXIT_FAILURE;
    }
    status = run_program(cache, program, &error);
    if (status < 0) {
        return tool_fail(EXIT_FAILURE, "%s", error->message);
    }
    if (!open_cache(cache)) {
        return EXIT_FAILURE;
    }
    stats(cache);
    return status ? tool_fail(status, "%s ended with status %d",
                              cache->program[0], status) : EXIT_SUCCESS;
}

static const struct {
    const char *name;
    int (*run)(Cache *cache);
} commands[] = {
    { "stats", stats }, { "list", list }, { "verify", verify },
    { "warm", warm }, { "compile", compile },
    { "prune", prune }, { "clear", clear },
};

static int run_command(Cache *cache, char **words)
{
    if (!words[0]) {
        return tool_fail(TOOL_EXIT_USAGE,
                         "name a command; try 'qemu-lid cache --help'");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(words[0], commands[i].name)) {
            continue;
        }
        if (commands[i].run == warm) {
            cache->program = words + 1 + !g_strcmp0(words[1], "--");
            if (!cache->program[0]) {
                return tool_fail(TOOL_EXIT_USAGE, "name a program after --");
            }
        } else if (commands[i].run == compile) {
            cache->paths = words + 1 + !g_strcmp0(words[1], "--");
            if (!cache->paths[0]) {
                return tool_fail(TOOL_EXIT_USAGE, "name a program or a folder");
            }
        } else if (words[1]) {
            return tool_fail(TOOL_EXIT_USAGE, "unexpected argument '%s'",
                             words[1]);
        }
        return open_cache(cache) ? commands[i].run(cache) : EXIT_FAILURE;
    }
    return tool_fail(TOOL_EXIT_USAGE, "no such command: '%s'", words[0]);
}

int cache_command(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *dir = NULL;
    g_autofree char *max_size = NULL;
    gboolean json = false, is_system = false;
    const GOptionEntry options[] = {
        GUEST_OPTION,
        { "json", 0, 0, G_OPTION_ARG_NONE, &json },
        { "dir", 0, 0, G_OPTION_ARG_FILENAME, &dir },
        { "system", 0, 0, G_OPTION_ARG_NONE, &is_system },
        { "max-size", 0, 0, G_OPTION_ARG_FILENAME, &max_size },
        { }
    };
    Cache cache = { .store = TBC_STORE_CLOSED };

    tool_parse_options(usage, options, false, &argc, &argv);
    if (max_size && (!settings_set_flag("tb-cache-size", max_size, &error) ||
                     !settings_finish(&error))) {
        return tool_fail(TOOL_EXIT_USAGE, "%s", error->message);
    }
    cache.json = json;
    cache.is_system = is_system;
    cache.dir = dir ?: is_system ? settings.tb_cache_system : settings.tb_cache;
    if (!cache.dir) {
        return tool_fail(EXIT_FAILURE, "the cache is off, or there is no home "
                         "directory; name a directory with --dir");
    }
    return run_command(&cache, argv + 1);
}
