# SPDX-License-Identifier: GPL-2.0-or-later
"""A virtual machine with an arm64 kernel, for scripts/on-arm-kernel and the tests."""
