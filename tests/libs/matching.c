/*
 * PCRE2's JIT calls out to the program, and a signal interrupts it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static int call_out(pcre2_callout_block *block, void *unused)
{
    printf("callout %u at %zu\n", block->callout_number,
           block->current_position);
    return block->current_position < 4;
}

static int match(const char *pattern, const char *subject)
{
    pcre2_match_context *context = pcre2_match_context_create(NULL);
    PCRE2_SIZE offset;
    int error;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, strlen(pattern), 0,
                                     &error, &offset, NULL);

    if (pcre2_jit_compile(code, PCRE2_JIT_COMPLETE)) {
        exit(1);
    }
    pcre2_set_callout(context, call_out, NULL);
    pcre2_set_match_limit(context, UINT32_MAX);
    return pcre2_jit_match(code, (PCRE2_SPTR)subject, strlen(subject), 0, 0,
                           pcre2_match_data_create(4, NULL), context);
}

static void on_alarm(int number)
{
    _exit(0);
}

int main(void)
{
    struct itimerval soon = { .it_value.tv_usec = 100000 };

    printf("%d\n", match("(\\d)(?C7)[a-z]", "1a2b3c"));
    fflush(stdout);
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &soon, NULL);
    /* This takes many seconds. */
    match("^(a|aa)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab");
    return 1;
}
