/*
 * qemu-lid cache compile: translates programs and libraries ahead of time
 *
 * Each file gets an emulator of its own, so a damaged one stops nothing else.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include "linux-user/report/json.h"
#include "linux-user/settings/settings.h"
#include "tools/cache-compile.h"
#include "tools/guests.h"
#include "tools/objects.h"
#include "tools/tool.h"

/* Roughly, an image is at most this many times its file. */
#define GROWTH 8

typedef struct Batch {
    char **flags;
    unsigned total;
    GMutex lock;                /* for the rest */
    unsigned done, compiled, current;
    uint64_t blocks, bytes;
    GString *skipped;           /* as JSON */
    int64_t next_progress;
} Batch;

typedef struct Outcome {
    uint64_t blocks, bytes;
    bool is_partial;
} Outcome;

/* Returns the reason for a failure, or NULL. */
static char *run_emulator(const Batch *batch, const FoundObject *object,
                          const char *mode, Outcome *sum)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = NULL;
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    uint64_t blocks, bytes;
    int status, is_partial;

    g_strv_builder_add(builder, guests_emulator(object->guest));
    g_strv_builder_addv(builder, (const char **)batch->flags);
    g_strv_builder_add_many(builder, "-precompile", mode, object->path, NULL);
    command = g_strv_builder_end(builder);
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      &output, &errors, &status, &error)) {
        return g_strdup(error->message);
    }
    if (WIFSIGNALED(status)) {
        return g_strdup_printf("the translator ended: %s",
                               g_strsignal(WTERMSIG(status)));
    }
    if (status || sscanf(output, "%" SCNu64 " %" SCNu64 " %d",
                         &blocks, &bytes, &is_partial) != 3) {
        return g_strchomp(g_strconcat(errors, output, NULL));
    }
    sum->blocks += blocks;
    sum->bytes += bytes;
    sum->is_partial |= is_partial;
    return NULL;
}

static void note_skipped(Batch *batch, const char *path, const char *reason)
{
    tool_fail(0, "%s: skipped: %s", path, reason);
    g_string_append(batch->skipped, batch->skipped->len ? ", " : "");
    g_string_append(batch->skipped, "{\"file\": ");
    lid_json_string(batch->skipped, path);
    g_string_append(batch->skipped, ", \"reason\": ");
    lid_json_string(batch->skipped, reason);
    g_string_append_c(batch->skipped, '}');
}

static void note_outcome(Batch *batch, const char *path, const char *failure,
                         Outcome outcome)
{
    int64_t now = g_get_monotonic_time();

    if (failure) {
        note_skipped(batch, path, failure);
    } else if (outcome.blocks) {
        batch->compiled++;
    } else {
        batch->current++;
    }
    if (outcome.is_partial && outcome.blocks) {
        tool_fail(0, "%s: its image holds only part of its code", path);
    }
    batch->blocks += outcome.blocks;
    batch->bytes += outcome.bytes;
    batch->done++;
    if (now >= batch->next_progress) {
        fprintf(stderr, "compiling: %u of %u files\n", batch->done,
                batch->total);
        batch->next_progress = now + G_USEC_PER_SEC;
    }
}

/* Beyond the limit, each new image would evict one that was just made. */
static bool reserve(Batch *batch, uint64_t bytes)
{
    bool fits;

    g_mutex_lock(&batch->lock);
    fits = batch->bytes + bytes <= settings.tb_cache_size;
    batch->bytes += fits ? bytes : 0;
    g_mutex_unlock(&batch->lock);
    return fits;
}

static void compile_object(void *data, void *opaque)
{
    const FoundObject *object = data;
    Batch *batch = opaque;
    uint64_t guess = MIN(object->size * GROWTH, settings.tb_cache_size / 16);
    g_autofree char *failure = NULL;
    Outcome outcome = { };

    if (!reserve(batch, guess)) {
        failure = g_strdup("the cache is full; --max-size raises its limit");
        guess = 0;
    }
    failure = failure ?: run_emulator(batch, object, "alone", &outcome);
    if (!failure && object->may_have_threads) {
        failure = run_emulator(batch, object, "threaded", &outcome);
    }
    g_mutex_lock(&batch->lock);
    batch->bytes -= guess;
    note_outcome(batch, object->path, failure, outcome);
    g_mutex_unlock(&batch->lock);
}

/* If not all fit, those that serve the most runs for each byte should. */
static int by_worth(const void *first, const void *second)
{
    const FoundObject *a = first, *b = second;

    return b->is_library - a->is_library ?:
           (a->size > b->size) - (a->size < b->size);
}

static void print_summary(const Batch *batch, const char *dir, bool json)
{
    g_autoptr(GString) out = g_string_new("{\"directory\": ");
    unsigned file_count = batch->total;

    if (!json) {
        printf("%u files compiled, %u current, %u skipped; %" PRIu64
               " new blocks\n", batch->compiled, batch->current,
               file_count - batch->compiled - batch->current, batch->blocks);
        return;
    }
    lid_json_string(out, dir);
    printf("%s, \"compiled\": %u, \"current\": %u, \"blocks\": %" PRIu64
           ", \"bytes\": %" PRIu64 ", \"skipped\": [%s]}\n", out->str,
           batch->compiled, batch->current, batch->blocks, batch->bytes,
           batch->skipped->str);
}

int cache_compile(char **paths, char **flags, const char *dir, bool json)
{
    g_autoptr(GArray) objects = find_objects(paths);
    g_autoptr(GString) skipped = g_string_new(NULL);
    Batch batch = {
        flags, .skipped = skipped,
        .next_progress = g_get_monotonic_time() + G_USEC_PER_SEC,
    };
    GThreadPool *pool;

    if (!objects) {
        return EXIT_FAILURE;
    }
    g_array_sort(objects, by_worth);
    batch.total = objects->len;
    pool = g_thread_pool_new(compile_object, &batch, g_get_num_processors(),
                             false, NULL);
    for (guint i = 0; i < objects->len; i++) {
        g_thread_pool_push(pool, &g_array_index(objects, FoundObject, i), NULL);
    }
    g_thread_pool_free(pool, false, true);
    print_summary(&batch, dir, json);
    return EXIT_SUCCESS;
}
