# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the translation cache's tests."""

import pytest

pytest.register_assert_rewrite("cache.support")

from cache.support import HERE, Cache, build_guest  # noqa: E402
from harness import Emulator, compile_c  # noqa: E402


@pytest.fixture
def cache(emulator):
    """Runs the test once for each host."""
    return Cache(emulator)


@pytest.fixture
def native_cache(tmp_path):
    """For what does not depend on the host's code."""
    return Cache(Emulator("x86_64", tmp_path))


@pytest.fixture(scope="session")
def guest(tmp_path_factory):
    return build_guest(tmp_path_factory.mktemp("guest") / "guest")


@pytest.fixture(scope="session")
def static_guest(tmp_path_factory):
    """Has one image, and starts quickly."""
    return build_guest(tmp_path_factory.mktemp("guest") / "static", "-static", "-DSTATIC")


@pytest.fixture(scope="session")
def sabotage(tmp_path_factory):
    return compile_c(tmp_path_factory.mktemp("sabotage") / "sabotage.so", HERE / "sabotage.c",
                     "-shared", "-fPIC")
