/*
 * x87's status and control words, for code that does not know CPUX86State.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_X87_WORDS_H
#define TARGET_I386_X87_WORDS_H

typedef struct X87Words {
    uint16_t status, control;
} X87Words;

#endif
