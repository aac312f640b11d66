# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures for the translation cache's tests."""

import functools

import pytest

pytest.register_assert_rewrite("cache.support")

from cache.support import HERE, Cache, build_guest  # noqa: E402
from harness import X86_64, Emulator, compile_c  # noqa: E402


@pytest.fixture
def cache(any_emulator):
    """Runs the test once for each host and guest."""
    return Cache(any_emulator)


@pytest.fixture
def local_cache(local_emulator):
    """For what depends on the guest, but not on the host's code."""
    return Cache(local_emulator)


@pytest.fixture
def native_cache(tmp_path):
    """For what depends on neither."""
    return Cache(Emulator("x86_64", tmp_path))


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    @functools.cache
    def build(machine, name, *flags):
        return build_guest(machine, tmp_path_factory.mktemp("guest") / name, *flags)

    return build


@pytest.fixture
def machine(request):
    """The guest of whichever cache the test has."""
    names = [name for name in ("cache", "local_cache") if name in request.fixturenames]
    return request.getfixturevalue(names[0]).emulator.guest if names else X86_64


@pytest.fixture
def guest(built, machine):
    return built(machine, "guest")


@pytest.fixture
def static_guest(built, machine):
    """Has one image, and starts quickly."""
    return built(machine, "static", "-static", "-DSTATIC")


@pytest.fixture(scope="session")
def sabotage(tmp_path_factory):
    return compile_c(tmp_path_factory.mktemp("sabotage") / "sabotage.so", HERE / "sabotage.c",
                     "-shared", "-fPIC")
