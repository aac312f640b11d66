# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the tests of builds that differ, and of fetching the ones that match."""

import pytest
from passthrough.building import Builder
from ship.conftest import tool  # noqa: F401


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("built"))
