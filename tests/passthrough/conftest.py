# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the tests of library passthrough."""

import pytest
from passthrough.building import Builder


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("built"))


@pytest.fixture
def probe(build, emulator):
    return build.library(emulator, "probe.c")


@pytest.fixture
def which(build, emulator):
    return build.library(emulator, "which.c")


@pytest.fixture
def side(build, which):
    """A program that prints which copy of the library ran."""
    return build.program("side.c", *which.link)
