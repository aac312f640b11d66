# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the tests of builds that differ, and of fetching the ones that match."""

import pytest
from passthrough.building import ON_ALL
from passthrough.fixtures import build, builder, make_emulator  # noqa: F401
from ship.conftest import tool  # noqa: F401

# A test asks for the arm64 guest too with on_all or with_all_libraries.
emulator = pytest.fixture(make_emulator, params=ON_ALL[:2], name="emulator")


@pytest.fixture
def any_emulator(emulator):
    """The tool goes with the test's own emulator."""
    return emulator
