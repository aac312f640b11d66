# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs lidc, and compares what it prints with files kept beside the tests."""

import os
from pathlib import Path

from harness import LIDC, run

HERE = Path(__file__).parent


def lidc(*arguments, **options):
    return run([LIDC, *arguments], **options)


def assert_golden(text, path):
    """With UPDATE_GOLDEN=1 this writes the file instead. Read the diff before you commit it."""
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(text)
    assert text == path.read_text()
