# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the tests of library passthrough."""

import pytest
from passthrough.building import ON_ALL
from passthrough.fixtures import build, builder, make_emulator  # noqa: F401

emulator = pytest.fixture(make_emulator, params=ON_ALL, name="emulator")


@pytest.fixture
def probe(build, emulator):  # noqa: F811
    return build.library(emulator, "probe.c")


@pytest.fixture
def which(build, emulator):  # noqa: F811
    return build.library(emulator, "which.c")


@pytest.fixture
def side(build, which):  # noqa: F811
    """A program that prints which copy of the library ran."""
    return build.program("side.c", *which.link)
