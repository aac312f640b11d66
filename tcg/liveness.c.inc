/*
 * Spares liveness analysis its passes over every temporary. In tcg.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * A trace has many branches and memory accesses, and few temporaries in use
 * between any two of them. All others are dead and, if global, in memory.
 * TEMP_TB, whose state depends on the kind of branch, always counts as used.
 */
static uint16_t used_temps[TCG_MAX_TEMPS];
static int used_count, always_used_count;
static bool temp_is_used[TCG_MAX_TEMPS];

static inline void la_note_temp(size_t index)
{
    if (!temp_is_used[index]) {
        temp_is_used[index] = true;
        used_temps[used_count++] = index;
    }
}

static void la_begin(TCGContext *s)
{
    used_count = 0;
    memset(temp_is_used, 0, s->nb_temps);
    for (int i = s->nb_globals; i < s->nb_temps; i++) {
        if (s->temps[i].kind == TEMP_TB) {
            la_note_temp(i);
        }
    }
    always_used_count = used_count;
}

static inline void la_note_args(TCGContext *s, const TCGOp *op, int count)
{
    for (int i = 0; i < count; i++) {
        la_note_temp(arg_temp(op->args[i]) - s->temps);
    }
}

/* In place of la_func_end() and la_bb_end(). */
static void la_used_end(TCGContext *s, bool leaves_block)
{
    for (int i = 0; i < used_count; i++) {
        TCGTemp *ts = &s->temps[used_temps[i]];
        bool in_memory = ts->kind == TEMP_GLOBAL || ts->kind == TEMP_FIXED ||
                         (ts->kind == TEMP_TB && !leaves_block);

        ts->state = in_memory ? TS_DEAD | TS_MEM : TS_DEAD;
        la_reset_pref(ts);
    }
    while (used_count > always_used_count) {
        temp_is_used[used_temps[--used_count]] = false;
    }
}

/* In place of la_bb_sync() and la_global_sync(). */
static void la_used_sync(TCGContext *s, bool branches)
{
    for (int i = 0; i < used_count; i++) {
        TCGTemp *ts = &s->temps[used_temps[i]];

        if (ts->kind == TEMP_GLOBAL || (ts->kind == TEMP_TB && branches)) {
            bool was_dead = ts->state == TS_DEAD;

            ts->state |= TS_MEM;
            if (was_dead) {
                la_reset_pref(ts);
            }
        }
    }
}
