# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one of CPython's test suites. Usage: suite.py NAME [DIRECTORY-THAT-HAS-IT]"""

import importlib
import pkgutil
import sys
import unittest

import test.support

# By default every resource is enabled, the network included.
test.support.use_resources = []
test.support.verbose = False
test.__path__ += sys.argv[2:]
suite = importlib.import_module(f"test.{sys.argv[1]}")
parts = [f"{suite.__name__}.{part.name}" for part in
         pkgutil.iter_modules(getattr(suite, "__path__", [])) if part.name.startswith("test_")]
unittest.main(module=None, argv=["suite", *(parts or [suite.__name__])])
