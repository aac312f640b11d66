/*
 * Function pointers and registers cross a user's own library intact
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe.h"
#include "scenario.h"

static long triple(long value)
{
    return 3 * value;
}

static void identity(void)
{
    CHECK(probe_swap_callback(triple) == NULL);
    CHECK(probe_swap_callback((ProbeCallback *)-1) == triple);
    CHECK(probe_swap_callback(probe_use_stack) == (ProbeCallback *)-1);
    CHECK(probe_swap_callback(NULL) == probe_use_stack);
}

static void library_functions_as_callbacks(void)
{
    SHOW(probe_call(labs, -5));
    SHOW(probe_call(probe_use_stack, 3));
    SHOW(probe_call_untyped(probe_use_stack, 3));
}

static double forward(int a, double b, long c, float d, int e, int f, int g,
                      int h, long i, int j)
{
    printf("%d %g %ld %g %d %d %d %d %ld %d\n", a, b, c, d, e, f, g, h, i, j);
    return probe_own_methods()->mix(j, d, i, b, h, g, f, e, c, a);
}

static void untyped_pointers(void)
{
    const ProbeMethods methods = { forward };

    printf("%a\n", probe_call_method(&methods));
    printf("%a\n", probe_call_method(probe_own_methods()));
}

static long nest(long depth)
{
    if (!depth) {
        return 0;
    }
    return depth % 2 ? probe_call(nest, depth - 1)
                     : probe_call_untyped(nest, depth - 1);
}

static void nested_callbacks(void)
{
    SHOW(nest(getenv("DEPTH") ? atol(getenv("DEPTH")) : 1000));
}

static void *use_stack(void *kib)
{
    return (void *)probe_use_stack((long)kib);
}

static void deep_native_stack(void)
{
    SHOW(use_stack((void *)4000));
    SHOW(finish_thread(start_thread(use_stack, (void *)4000)));
}

/*
 * Calls function(a, b) with known values in the callee-saved registers, and
 * returns the bits that changed.
 */
#ifdef __aarch64__
typedef long Guarded(long a, long b, void *function);
Guarded call_guarded;
asm(".text; .p2align 2; call_guarded: hint #34\n"       /* bti c */
    ".irp n,19,20,21,22,23,24,25,26,27,28,29,30\n"
    "str x\\n, [sp, -16]!\n"
    "mov x\\n, -\\n\n"
    ".endr\n"
    ".irp n,8,9,10,11,12,13,14,15\n"
    "str d\\n, [sp, -16]!\n"
    "movi v\\n\\().8b, \\n\n"
    ".endr\n"
    "blr x2\n"
    "mov x0, 0\n"
    ".irp n,15,14,13,12,11,10,9,8\n"
    "movi v0.8b, \\n\n"
    "eor v0.8b, v0.8b, v\\n\\().8b\n"
    "fmov x1, d0\n"
    "orr x0, x0, x1\n"
    "ldr d\\n, [sp], 16\n"
    ".endr\n"
    "ldr x30, [sp], 16\n"
    ".irp n,29,28,27,26,25,24,23,22,21,20,19\n"
    "add x1, x\\n, \\n\n"
    "orr x0, x0, x1\n"
    "ldr x\\n, [sp], 16\n"
    ".endr\n"
    "ret");
#else
static __attribute__((naked)) long call_guarded(long a, long b, void *function)
{
    asm(".irp r,rbx,rbp,r12,r13,r14,r15\n"
        "push %\\r\n"
        ".endr\n"
        ".set value, 0x1122334455667788\n"
        ".irp r,rbx,rbp,r12,r13,r14,r15\n"
        "movabs $value, %\\r\n"
        ".set value, value + 0x0101010101010101\n"
        ".endr\n"
        "push %rdx\n"
        "call *%rdx\n"
        "pop %rdx\n"
        "xor %eax, %eax\n"
        ".irp r,r15,r14,r13,r12,rbp,rbx\n"
        ".set value, value - 0x0101010101010101\n"
        "movabs $value, %rdx\n"
        "xor %\\r, %rdx\n"
        "or %rdx, %rax\n"
        "pop %\\r\n"
        ".endr\n"
        "ret");
}
#endif

static long guarded_callback(long arg)
{
    CHECK((uintptr_t)__builtin_frame_address(0) % 16 == 0);
    CHECK(!call_guarded(1, 2, probe_add));
    return arg;
}

static void callee_saved_registers(void)
{
    /* Often enough for the code to count as hot. */
    for (int i = 0; i < 2000; i++) {
        CHECK(!call_guarded(1, 2, probe_add));
        CHECK(!call_guarded(1, 2, probe_leaf_add));
        CHECK(!call_guarded((long)guarded_callback, 2, probe_call));
        CHECK(!call_guarded((long)guarded_callback, 2, probe_call_untyped));
    }
}

typedef long long Integers __attribute__((vector_size(32)));
typedef double Reals __attribute__((vector_size(32)));

static long vector_step(long seed)
{
    Integers lanes = { seed, seed + 1, seed + 2, seed + 3 };

    lanes = __builtin_shuffle(lanes * lanes, (Integers) { 3, 2, 1, 0 });
    return (lanes[0] ^ lanes[3]) & 0xffff;
}

static void vectors_around_calls(void)
{
    Integers sums = { 1, 2, 3, 4 };
    Reals scaled = { 1, 2, 3, 4 };

    for (int i = 0; i < 2000; i++) {
        long step = probe_call(vector_step, probe_leaf_add(i, sums[3] & 7));

        sums = __builtin_shuffle(sums, (Integers) { 1, 2, 3, 0 }) +
               (Integers) { 1, -step, i, step };
        scaled += probe_divide(step, 8);
    }
    for (int i = 0; i < 4; i++) {
        printf("%lld %a\n", sums[i], scaled[i]);
    }
}

int main(int argc, char **argv)
{
    RUN(identity);
    RUN(library_functions_as_callbacks);
    RUN(untyped_pointers);
    RUN(nested_callbacks);
    RUN(deep_native_stack);
    RUN(callee_saved_registers);
    RUN(vectors_around_calls);
    return 0;
}
