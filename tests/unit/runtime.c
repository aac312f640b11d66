/*
 * The runtime in lid/, with a pretend emulator
 *
 * The environment gives the size of a host page.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include "lid/bind/bind.h"
#include "lid/call/marshal.h"
#include "lid/call/pointer.h"
#include "lid/call/stack.h"
#include "lid/host/waiting.h"
#include "lid/object/function.h"
#include "lid/object/module.h"
#include "lid/plan/varargs.h"
#include "lidc/front/compile.h"

/* The pretend guest's functions are at these addresses. */
#define GUEST_CODE 0x10000
#define GUEST_CODE_END 0x20000

static const char lid_text[] =
    "library \"libunit.so\";\n"
    "struct floats { f32 x; f32 y; f32 z; };\n"
    "struct big { si64 a; si64 b; si64 c; };\n"
    "struct pair { si64 a; f64 b; };\n"
    "callback si32 compare_fn(const void *a, const void *b);\n"
    "struct big spill(struct floats a, struct floats b, struct floats c,\n"
    "                 f64 d, struct big e, struct pair f);\n"
    "si32 snprintf(si8 *out, uword size, [printf] const si8 *format, ...);\n"
    "void qsort(void *base, uword count, uword size, compare_fn compare);\n";

static LidFile *file;

static void do_nothing(void)
{
}

static bool is_code(uintptr_t address)
{
    return address >= GUEST_CODE && address < GUEST_CODE_END;
}

static bool is_readable(uintptr_t address, size_t size)
{
    return true;
}

static LidFunction *gated_function(uintptr_t address)
{
    return NULL;
}

static const LidPlan *plan_of(const char *name)
{
    return lid_plan(file,
                    lid_file_find(file, file->libraries, name, NULL)->stub);
}

static void assert_place(LidPlace place, LidPlaceKind kind, unsigned index)
{
    g_assert_cmpint(place.kind, ==, kind);
    g_assert_cmpint(place.index, ==, index);
}

static void test_aarch64_layout(void)
{
    LidLocation params[6];
    LidLayout layout = { .params = params };

    lid_abi_aarch64.lay_out(file, plan_of("spill")->stub, &layout);
    assert_place(layout.result.pieces[0], LID_PLACE_MEMORY, 0);
    assert_place(params[1].pieces[2], LID_PLACE_FPR, 5);
    g_assert_cmpint(params[1].piece_size, ==, 4);
    /* Two FPRs are left, but nothing may use them after a spill. */
    assert_place(params[2].pieces[0], LID_PLACE_STACK, 0);
    assert_place(params[3].pieces[0], LID_PLACE_STACK, 2);
    g_assert_true(params[4].by_reference);
    assert_place(params[4].pieces[0], LID_PLACE_GPR, 0);
    assert_place(params[5].pieces[1], LID_PLACE_GPR, 2);
}

static void test_va_list_between_abis(void)
{
    uint64_t stack[LID_STACK_WINDOW] = { 8, 9 };
    LidVarargs args = { { 1, 2, 3, 4, 5, 6, 7 }, { 10, 11 }, 7, 2, stack };
    LidVaRoom arm, x86;
    uintptr_t list = lid_va_list_new(&lid_abi_aarch64, &args, NULL, &arm);

    list = lid_va_list_convert(&lid_abi_aarch64, list, &lid_abi_x86_64, NULL,
                               &x86);
    lid_abi_x86_64.read_va_list((void *)list, &args);
    g_assert_cmpmem(args.gpr, args.gprs * 8,
                    ((uint64_t[]) { 1, 2, 3, 4, 5, 6 }), 48);
    g_assert_cmpmem(args.fpr, args.fprs * 8, ((uint64_t[]) { 10, 11 }), 16);
    g_assert_cmpmem(args.stack, 24, ((uint64_t[]) { 7, 8, 9 }), 24);
}

static void test_format_types_arguments(void)
{
    uint64_t stack[] = { 4, 5 };
    double half = 0.5;
    char out[64];
    LidRegs regs = {
        .gpr = { (uintptr_t)out, sizeof(out),
                 (uintptr_t)"%d%% %*d %.1f %zu %ld", 1, 2, 3 },
        .stack = stack,
    };

    memcpy(&regs.fpr[0], &half, sizeof(half));
    lid_marshal(plan_of("snprintf"), LID_HOST, (uintptr_t)snprintf, &regs);
    g_assert_cmpstr(out, ==, "1%  3 0.5 4 5");
    g_assert_cmpint((int)regs.gpr[0], ==, strlen(out));
}

static uint32_t compare_stub(void)
{
    return lid_params(file, plan_of("qsort")->stub)[3].ref;
}

static void test_pointers_keep_identity(void)
{
    uint32_t stub = compare_stub();

    for (uintptr_t guest = GUEST_CODE; guest < GUEST_CODE_END; guest += 8) {
        uintptr_t host = lid_pointer_to_host(guest, file, stub);

        g_assert_cmpuint(host, !=, guest);
        g_assert_cmpuint(lid_pointer_to_host(guest, file, stub), ==, host);
        g_assert_cmpuint(lid_pointer_to_guest(host, file, stub), ==, guest);
    }
    g_assert_cmpint(lid_pointer_to_host(-1, file, stub), ==, -1);
    g_assert_cmpint(lid_pointer_to_host(0, file, stub), ==, 0);
}

static LidEvent run(LidCall *call)
{
    LidEvent event;

    lid_thread.current = call;
    event = lid_call_run(&lid_thread, call);
    lid_thread.current = NULL;
    return event;
}

/* Returns the call, stopped at its first callback. */
static LidCall *start_sorting(int *numbers, size_t count)
{
    static LidFunction sort = { .host = qsort };
    LidCall *call = lid_call_new(&lid_thread, &sort);

    call->regs = (LidRegs) { .gpr = {
        (uintptr_t)numbers, count, sizeof(*numbers),
        lid_pointer_to_host(GUEST_CODE, file, compare_stub())
    } };
    g_assert_cmpint(run(call), ==, LID_CALLING_BACK);
    return call;
}

static void finish_sorting(LidCall *call)
{
    do {
        const uint64_t *args = call->callback_args->gpr;

        g_assert_cmpuint(call->target, ==, GUEST_CODE);
        call->callback_results->gpr[0] = *(int *)args[0] - *(int *)args[1];
    } while (run(call) == LID_CALLING_BACK);
    lid_call_free(&lid_thread, call);
}

static void test_abandoned_stacks_are_reused(void)
{
    g_autoptr(GHashTable) stacks = g_hash_table_new(NULL, NULL);
    int waiting[] = { 3, 1, 2 }, abandoned[] = { 2, 1 };
    LidTicket kept, overwritten;

    lid_ticket_write(&kept, start_sorting(waiting, 3));
    for (int i = 0; i < 2000; i++) {
        lid_ticket_write(&overwritten, start_sorting(abandoned, 2));
        g_hash_table_add(stacks, overwritten.call);
    }
    g_assert_cmpint(g_hash_table_size(stacks), <, 140);
    g_assert_false(g_hash_table_contains(stacks, kept.call));

    finish_sorting(lid_ticket_redeem(&kept, true));
    g_assert_cmpmem(waiting, sizeof(waiting), ((int[]) { 1, 2, 3 }), 12);
    g_assert_null(lid_ticket_redeem(&kept, true));
}

static LidTicket contested;
static int contest_is_over;

/* Claims calls as a sweep does. */
static void *claim(void *unused)
{
    size_t claimed = 0;

    while (!g_atomic_int_get(&contest_is_over)) {
        uint64_t *waiting = &contested.call->waiting_serial;
        uint64_t serial = __atomic_load_n(waiting, __ATOMIC_ACQUIRE);

        claimed += serial && __sync_bool_compare_and_swap(waiting, serial, 0);
    }
    return (void *)claimed;
}

static void test_call_has_one_owner(void)
{
    enum { ROUNDS = 1000000 };
    LidCall call = { 0 };
    size_t redeemed = 0;
    GThread *sweeper;

    contested.call = &call;
    sweeper = g_thread_new("sweeper", claim, NULL);
    for (int i = 0; i < ROUNDS; i++) {
        lid_ticket_write(&contested, &call);
        redeemed += !!lid_ticket_redeem(&contested, false);
    }
    g_atomic_int_set(&contest_is_over, true);
    g_assert_cmpuint(redeemed + (size_t)g_thread_join(sweeper), ==, ROUNDS);
}

/* @result is the number of a call that is to be restarted, or -EINTR. */
static bool is_ordinary_wait(long result, long second, long third)
{
    static const char code[] = "\x0f\x05\x90\x90";     /* syscall */
    ucontext_t context = { .uc_mcontext.gregs = {
        [REG_RIP] = (greg_t)code + (result < 0 ? 2 : 0), [REG_RAX] = result,
        [REG_RSI] = second, [REG_RDX] = third,
    } };

    return lid_is_ordinary_wait(&context);
}

static void test_only_known_waits_are_ordinary(void)
{
    g_assert_true(is_ordinary_wait(SYS_read, 0, 0));
    g_assert_true(is_ordinary_wait(SYS_futex, FUTEX_WAIT_BITSET_PRIVATE, 2));
    g_assert_true(is_ordinary_wait(-EINTR, 0, 2));
    g_assert_false(is_ordinary_wait(SYS_futex, FUTEX_WAIT_PRIVATE, 2));
    g_assert_false(is_ordinary_wait(-EINTR, FUTEX_WAIT_PRIVATE, 2));
    g_assert_false(is_ordinary_wait(SYS_futex, FUTEX_WAKE_PRIVATE, 1));
    g_assert_false(is_ordinary_wait(SYS_mmap, 0, 0));
    g_assert_false(is_ordinary_wait(SYS_openat, 0, 0));
}

int main(int argc, char **argv)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(GBytes) bytes = lidc_compile_text("unit.lid", lid_text,
                                                strlen(lid_text), messages);

    g_test_init(&argc, &argv, NULL);
    g_assert_cmpstr(messages->str, ==, "");
    file = lid_file_new("unit.lid", bytes, NULL);
    g_assert_true(lid_file_verify(file, NULL));
    lid_emulator = (LidEmulator) {
        .guest_abi = &lid_abi_x86_64,
        .page_size = atoi(getenv("HOST_PAGE_SIZE")),
        .lock = do_nothing,
        .unlock = do_nothing,
        .is_code = is_code,
        .is_readable = is_readable,
        .gated_function = gated_function,
    };
    lid_bind_init(&(LidPolicy) { 0 });

    g_test_add_func("/abi/aarch64-layout", test_aarch64_layout);
    g_test_add_func("/abi/va-list", test_va_list_between_abis);
    g_test_add_func("/marshal/format", test_format_types_arguments);
    g_test_add_func("/pointer/identity", test_pointers_keep_identity);
    g_test_add_func("/stack/abandoned", test_abandoned_stacks_are_reused);
    g_test_add_func("/stack/one-owner", test_call_has_one_owner);
    g_test_add_func("/signal/waits", test_only_known_waits_are_ordinary);
    return g_test_run();
}
