# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one of CPython's test suites. Usage: suite.py NAME [DIRECTORY-THAT-HAS-IT]"""

import sys
import unittest

import test.support

# By default every resource is enabled, the network included.
test.support.use_resources = []
test.support.verbose = False
test.__path__ += sys.argv[2:]
unittest.main(module=None, argv=["suite", f"test.{sys.argv[1]}"])
