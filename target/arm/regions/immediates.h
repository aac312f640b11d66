/*
 * QEMU's decoders of immediates, whose own headers need all of its translator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_REGIONS_IMMEDIATES_H
#define TARGET_ARM_REGIONS_IMMEDIATES_H

bool logic_imm_decode_wmask(uint64_t *result, unsigned int immn,
                            unsigned int imms, unsigned int immr);
uint64_t asimd_imm_const(uint32_t imm, int cmode, int op);
uint64_t vfp_expand_imm(int size, uint8_t imm8);

#endif
