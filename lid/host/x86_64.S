/*
 * Between register images and the x86-64 host's registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/abi/regs.h"

#define GPR(n) (LID_REGS_GPR + 8 * n)
#define FPR(n) (LID_REGS_FPR + 8 * n)

.macro  function name
        .globl  \name
        .hidden \name
        .type   \name, @function
        .p2align 4
\name:  .cfi_startproc
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
.endm

.macro  end name
        .cfi_endproc
        .size   \name, . - \name
.endm

        .text

function lid_host_invoke
        push    %rdx
        push    %rdx
        mov     %rdi, %r11
        mov     %rsi, %r10
        mov     LID_REGS_SLOTS(%r10), %rcx
        test    %rcx, %rcx
        jnz     2f
1:      mov     GPR(0)(%r10), %rdi
        mov     GPR(1)(%r10), %rsi
        mov     GPR(2)(%r10), %rdx
        mov     GPR(3)(%r10), %rcx
        mov     GPR(4)(%r10), %r8
        mov     GPR(5)(%r10), %r9
.irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        movq    FPR(\n)(%r10), %xmm\n
.endr
        mov     $8, %eax                /* for a variadic callee */
        call    *%r11
        mov     -8(%rbp), %rcx
        mov     %rax, GPR(0)(%rcx)
        mov     %rdx, GPR(1)(%rcx)
        movq    %xmm0, FPR(0)(%rcx)
        movq    %xmm1, FPR(1)(%rcx)
        .cfi_remember_state
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_restore_state

2:      mov     LID_REGS_STACK(%r10), %rsi
        test    $1, %cl                 /* keep the stack aligned */
        jz      3f
        push    %rcx
3:      push    -8(%rsi, %rcx, 8)
        dec     %rcx
        jnz     3b
        jmp     1b
end lid_host_invoke

.macro  entry name, call
function \name
        sub     $LID_REGS_SIZE, %rsp
        mov     %rdi, GPR(0)(%rsp)
        mov     %rsi, GPR(1)(%rsp)
        mov     %rdx, GPR(2)(%rsp)
        mov     %rcx, GPR(3)(%rsp)
        mov     %r8, GPR(4)(%rsp)
        mov     %r9, GPR(5)(%rsp)
.irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        movq    %xmm\n, FPR(\n)(%rsp)
.endr
        lea     16(%rbp), %rax
        mov     %rax, LID_REGS_STACK(%rsp)
        mov     %r11, %rdi
        mov     %rsp, %rsi
        \call
        mov     GPR(0)(%rsp), %rax
        mov     GPR(1)(%rsp), %rdx
        movq    FPR(0)(%rsp), %xmm0
        movq    FPR(1)(%rsp), %xmm1
        leave
        .cfi_def_cfa %rsp, 8
        ret
end \name
.endm

entry lid_closure_entry, "call *(%rdi)"
entry lid_untyped_callback_entry, "call lid_untyped_callback"

        .section .note.GNU-stack, "", @progbits
