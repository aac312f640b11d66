/*
 * Branch protection for AArch64 assembly, as -mbranch-protection asks
 *
 * The hints do nothing on CPUs that lack BTI or PAC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define FEATURE_BTI 1
#else
#define FEATURE_BTI 0
#endif

#ifdef __ARM_FEATURE_PAC_DEFAULT
#define FEATURE_PAC 2
#else
#define FEATURE_PAC 0
#endif

.macro  landing_pad
        hint    34                      /* bti c */
.endm

.macro  sign_return_address
#if FEATURE_PAC
        hint    25                      /* paciasp */
        .cfi_window_save
#endif
.endm

.macro  check_return_address
#if FEATURE_PAC
        hint    29                      /* autiasp */
        .cfi_window_save
#endif
.endm

/* This must never claim GCS: native calls switch stacks, but not that one. */
#if FEATURE_BTI || FEATURE_PAC
        .pushsection .note.gnu.property, "a"
        .p2align 3
        .long   4, 16, 5                /* NT_GNU_PROPERTY_TYPE_0 */
        .asciz  "GNU"
        .long   0xc0000000, 4           /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
        .long   FEATURE_BTI | FEATURE_PAC, 0
        .popsection
#endif
