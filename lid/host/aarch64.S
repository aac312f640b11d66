/*
 * Between register images and the AArch64 host's registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/host/aarch64-protection.inc.S"
#include "lid/abi/regs.h"

#define GPR(n) (LID_REGS_GPR + 8 * n)
#define FPR(n) (LID_REGS_FPR + 8 * n)

.macro  function name
        .globl  \name
        .hidden \name
        .type   \name, %function
        .p2align 4
\name:  .cfi_startproc
        landing_pad
        sign_return_address
        stp     x29, x30, [sp, -16]!
        mov     x29, sp
        .cfi_def_cfa x29, 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
.endm

.macro  return name
        mov     sp, x29
        ldp     x29, x30, [sp], 16
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        check_return_address
        ret
        .cfi_endproc
        .size   \name, . - \name
.endm

.macro  results op, image
        \op     x0, x1, [\image, GPR(0)]
        \op     d0, d1, [\image, FPR(0)]
        \op     d2, d3, [\image, FPR(2)]
.endm

.macro  arguments op, image
        results \op, \image
        \op     x2, x3, [\image, GPR(2)]
        \op     x4, x5, [\image, GPR(4)]
        \op     x6, x7, [\image, GPR(6)]
        \op     d4, d5, [\image, FPR(4)]
        \op     d6, d7, [\image, FPR(6)]
.endm

        .text

function lid_host_invoke
        str     x2, [sp, -16]!
        mov     x16, x0
        mov     x9, x1
        ldp     x10, x11, [x9, LID_REGS_STACK]
        cbz     x11, 2f
        add     x12, x11, 1             /* keep the stack aligned */
        and     x12, x12, -2
        sub     sp, sp, x12, lsl 3
1:      sub     x11, x11, 1
        ldr     x12, [x10, x11, lsl 3]
        str     x12, [sp, x11, lsl 3]
        cbnz    x11, 1b
2:      arguments ldp, x9
        ldr     x8, [x9, GPR(8)]
        blr     x16
        ldr     x9, [x29, -16]
        results stp, x9
return lid_host_invoke

.macro  entry name, call
function \name
        sub     sp, sp, LID_REGS_SIZE
        arguments stp, sp
        str     x8, [sp, GPR(8)]
        add     x9, x29, 16
        str     x9, [sp, LID_REGS_STACK]
        mov     x0, x17
        mov     x1, sp
        \call
        results ldp, sp
return \name
.endm

entry lid_closure_entry, "ldr x16, [x0]; blr x16"
entry lid_untyped_callback_entry, "bl lid_untyped_callback"

        .section .note.GNU-stack, "", %progbits
