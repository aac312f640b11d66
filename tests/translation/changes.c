/*
 * Changes code that is linked, looked up, being returned to, or running.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define PAGE 65536      /* a whole page on any host */
#define ROUNDS 20
#define THREADS 3
#define MOV_EAX 0xb8
#define CALL 0xe8
#define JMP 0xe9
#define RET 0xc3

static uint8_t *code;

static uint8_t *map_code(void *address, int size)
{
    return mmap(address, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0), -1, 0);
}

static uint8_t *emit(uint8_t *at, int opcode, int32_t operand)
{
    *at = opcode;
    memcpy(at + 1, &operand, 4);
    return at + 5;
}

static uint8_t *emit_branch(uint8_t *at, int opcode, const uint8_t *target)
{
    return emit(at, opcode, target - (at + 5));
}

static void emit_constant_function(uint8_t *at, int value)
{
    *emit(at, MOV_EAX, value) = RET;
}

/* Runs it often enough to be linked. */
static unsigned run(const uint8_t *function, void *argument)
{
    unsigned sum = 0;

    for (int i = 0; i < 4; i++) {
        sum = sum * 7 + ((unsigned (*)(void *))function)(argument);
    }
    return sum;
}

static void change_targets(void)
{
    uint8_t *target = code + PAGE;

    emit_branch(code, JMP, target);
    *emit_branch(code + 16, CALL, target) = RET;
    for (int i = 0; i < ROUNDS; i++) {
        if (i % 2) {
            map_code(target, PAGE);
        }
        emit_constant_function(target, i);
        printf("target %x %x %x\n",
               run(code, NULL), run(code + 16, NULL), run(target, NULL));
    }
}

static void change_instruction_across_pages(void)
{
    uint8_t *function = code + PAGE - 2;

    emit_constant_function(function, 0);
    emit_branch(code, JMP, function);
    for (int i = 0; i < ROUNDS; i++) {
        code[PAGE] = i;
        printf("across %x %x\n", run(code, NULL), run(function, NULL));
    }
}

static void change_own_code(void)
{
    static const uint8_t increment[] = { 0xff, 0x07, RET };   /* incl (%rdi) */
    /* cmp %edi, %edi; movb %sil, 9(%rdi); jne +5; mov $0, %eax; ret */
    static const uint8_t trace[] = {
        0x39, 0xff, 0x40, 0x88, 0x77, 0x09, 0x75, 0x05, MOV_EAX, 0, 0, 0, 0, RET
    };

    /* The callee changes the instruction that it returns to. */
    memcpy(code + PAGE, increment, sizeof(increment));
    emit_constant_function(emit_branch(code, CALL, code + PAGE), 0);
    printf("caller %x\n", run(code, code + 6));

    memcpy(code, trace, sizeof(trace));
    for (int i = 0; i < ROUNDS; i++) {
        printf("trace %d\n", ((int (*)(void *, int))code)(code, i));
    }
}

/* A jump's target starts by overwriting the flags, and later reads them. */
static void change_use_of_flags(void)
{
    /* cmp $1, %edi; jmp +0x7b */
    static const uint8_t compare[] = { 0x83, 0xff, 0x01, 0xeb, 0x7b };
    static const uint8_t xor[] = { 0x31, 0xc0, RET };
    static const uint8_t sbb[] = { 0x19, 0xc0, RET };

    memcpy(code, compare, sizeof(compare));
    for (int i = 0; i < 4; i++) {
        memcpy(code + 0x80, i % 2 ? sbb : xor, sizeof(xor));
        printf("flags %x %x\n", run(code, NULL), run(code, code));
    }
}

static atomic_int version, acknowledged;

/* Having seen a version, a thread must never run an older one. */
static void *run_while_changed(void *stale)
{
    for (int seen = 0; seen < ROUNDS; sched_yield()) {
        int now = version;

        *(int *)stale += ((int (*)(void))code)() < now;
        if (now != seen) {
            seen = now;
            acknowledged++;
        }
    }
    return NULL;
}

static void change_under_threads(void)
{
    pthread_t threads[THREADS];
    int stale[THREADS] = {};

    *emit_branch(code, CALL, code + PAGE + 3) = RET;
    emit_constant_function(code + PAGE + 3, 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, run_while_changed, &stale[i]);
    }
    for (int i = 1; i <= ROUNDS; i++) {
        memcpy(code + PAGE + 4, &i, sizeof(i));
        version = i;
        while (acknowledged < i * THREADS) {
            sched_yield();
        }
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("stale %d\n", stale[i]);
    }
}

int main(void)
{
    uintptr_t area = (uintptr_t)map_code(NULL, 3 * PAGE);

    code = (uint8_t *)((area + PAGE - 1) & -PAGE);
    change_targets();
    change_instruction_across_pages();
    change_own_code();
    change_use_of_flags();
    change_under_threads();
    return 0;
}
