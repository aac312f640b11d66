# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures and options for all the tests."""

import pytest

pytest.register_assert_rewrite("harness")

from harness import Emulator  # noqa: E402


@pytest.fixture(params=["x86_64", "aarch64"])
def emulator(request, tmp_path):
    """Runs the test once for each host. Pick one with -k."""
    return Emulator(request.param, tmp_path)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run tests too slow for CI")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        items[:] = [item for item in items if not item.get_closest_marker("long")]


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error"))
        print(f"{passed} passed, {failed + errors} failed")
