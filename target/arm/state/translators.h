/*
 * What the two translators ask of each other
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_STATE_TRANSLATORS_H
#define TARGET_ARM_STATE_TRANSLATORS_H

/* Whether a region can start with this instruction, in the mode of @tb. */
bool arm_region_takes(CPUARMState *env, const TranslationBlock *tb,
                      uint32_t word);

/* Gives TCG's blocks pinned registers and our exits. */
void arm_link_blocks(void);

#endif
