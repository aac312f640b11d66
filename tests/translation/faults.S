/*
 * Each case sets the flags, does something else, and faults.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define ARITHMETIC 0x8d5
#define LOGICAL 0x8c5   /* AF is undefined */
#define SHIFT 0x0c5     /* and so is OF */
#define MULTIPLY 0x801

.macro case flags, first, second
    .data
    .quad 9f, \flags
    .text
9:  mov %rdi, %rax; mov %rdi, %r9
    mov %rsi, %rbx; mov %rsi, %r15
    mov %rsp, %r8
    xor %ecx, %ecx
    \first
    \second
    ud2
.endm

.macro cases flags, first
    case \flags, "\first", "mov (%rcx), %rax; xor %eax, %eax"
    case \flags, "\first", "mov $1, %eax; lea 1(%r15), %r15; add %rax, (%rcx)"
    case \flags, "\first", "mov %rcx, %r9; mov %rax, %rbx; mov %rax, (%rcx)"
    case \flags, "\first", "jb 1f; nop; 1: cmp (%rcx), %rbx"
    case \flags, "\first", "jmp 1f; 1: mov (%rcx), %eax; sub %eax, %ebx"
    case \flags, "\first", "call 1f; 1: setc (%rcx)"
    case \flags, "\first", "cmovc %rbx, %rax; cltq; movups (%rcx), %xmm0"
    case \flags, "\first", "push %rax; push %rbx; pop %r15; push (%rcx)"
    case \flags, "\first", "movaps 1(%rdx), %xmm0"
    case \flags, "\first", "fldt (%rcx)"
    case \flags, "\first", "mov $99, %ecx; mov $0, %edi; rep stosb"
.endm

    .data
all_cases:
    cases ARITHMETIC, "cmp %rbx, %rax"
    cases ARITHMETIC, "cmp %r15d, %r9d"
    cases ARITHMETIC, "cmp $-3, %al"
    cases ARITHMETIC, "cmp $0x12345678, %rax"
    cases ARITHMETIC, "cmp (%rdx), %bx"
    cases ARITHMETIC, "cmpq $1, (%rdx)"
    cases ARITHMETIC, "add %rbx, %rax"
    cases ARITHMETIC, "add %eax, %eax"
    cases ARITHMETIC, "add %rax, (%rdx)"
    cases ARITHMETIC, "sub $128, %r9d"
    cases ARITHMETIC, "sub (%rdx), %r15"
    cases ARITHMETIC, "cmp %rbx, %rax; inc %r9"
    cases LOGICAL, "test %eax, %eax"
    cases LOGICAL, "test %rbx, %r9"
    cases LOGICAL, "or $0x80, %eax"
    cases LOGICAL, "xor %ebx, %ebx"
    cases SHIFT, "shl $3, %eax"
    cases SHIFT, "sar $33, %r9"
    cases MULTIPLY, "imul %ebx, %eax"
    cases MULTIPLY, "imul $77, %r9, %r15"
    .data
    .quad 0, 0

    .text
    .globl first_case
first_case:
    lea all_cases(%rip), %rax
    ret

    .section .note.GNU-stack, "", @progbits
