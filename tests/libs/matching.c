/*
 * PCRE2 calls out to the program, and a signal interrupts it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static sigjmp_buf interrupted;

static int call_out(pcre2_callout_block *block, void *unused)
{
    printf("callout %u at %zu\n", block->callout_number,
           block->current_position);
    return block->current_position < 4;
}

static int match(const char *pattern, const char *subject, bool has_jit)
{
    pcre2_match_context *context = pcre2_match_context_create(NULL);
    PCRE2_SIZE offset;
    int error;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, strlen(pattern), 0,
                                     &error, &offset, NULL);

    if (has_jit && pcre2_jit_compile(code, PCRE2_JIT_COMPLETE)) {
        exit(1);
    }
    pcre2_set_callout(context, call_out, NULL);
    pcre2_set_match_limit(context, UINT32_MAX);
    return pcre2_match(code, (PCRE2_SPTR)subject, strlen(subject), 0, 0,
                       pcre2_match_data_create(4, NULL), context);
}

static void on_alarm(int number)
{
    siglongjmp(interrupted, 1);
}

int main(int argc, char **argv)
{
    static char subject[1 << 24];
    struct itimerval soon = { .it_value.tv_usec = 100000 };
    bool has_jit = !strcmp(argv[1], "jit");
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);

    /* The kernel reads this from the library's own memory. */
    *pcre2_get_ovector_pointer(data) = '\n';
    if (write(1, pcre2_get_ovector_pointer(data), 1) != 1) {
        return 1;
    }
    printf("%d\n", match("(\\d)(?C7)[a-z]", "1a2b3c", has_jit));
    if (sigsetjmp(interrupted, 1)) {
        return 0;
    }
    sigaction(SIGALRM, &(struct sigaction) { .sa_handler = on_alarm }, NULL);
    setitimer(ITIMER_REAL, &soon, NULL);
    /* This would take hours. */
    for (int i = 0; i < sizeof(subject) - 1; i++) {
        subject[i] = i % 32 ? 'a' : 'b';
    }
    match("(a|aa)+\\d", subject, has_jit);
    return 1;
}
