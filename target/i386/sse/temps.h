/*
 * The TCG temporaries that hold vectors while a block is translated.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_SSE_TEMPS_H
#define TARGET_I386_SSE_TEMPS_H

/* Each is made when it is first needed. */
typedef struct SseTemps {
    TCGv_vec lanes[CPU_NB_REGS][2];
    TCGv_vec flush_limit[2];
    TCGv_vec scratch[24];
} SseTemps;

#endif
