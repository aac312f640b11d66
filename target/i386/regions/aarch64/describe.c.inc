/*
 * Describes a decoded instruction for the code generator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static bool describe_for_host(DisasContext *s, X86DecodedInsn *decode,
                              Insn *insn)
{
    return false;
}
