/*
 * Vector operations, as regions emit them on an AArch64 host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_SSE_AARCH64_REGIONS_H
#define QEMU_LID_TCG_SSE_AARCH64_REGIONS_H

/*
 * Emit one vector operation, with V29 to V31, X16 and X17 as scratch. No input
 * may be @result, but SSE_INSERT's first must be. A scalar merges with nothing.
 */
void tcg_put_sse(SseDesc desc, TCGReg result, const TCGReg in[4],
                 bool is_checked);
void tcg_put_vector_op(TCGOpcode opcode, MemOp vece, TCGReg result,
                       const TCGReg in[2], int64_t constant);
void tcg_put_vector_constant(TCGReg result, uint64_t half);

#endif
