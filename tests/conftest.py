# SPDX-License-Identifier: GPL-2.0-or-later
"""Fixtures and options for all the tests."""

import pytest

pytest.register_assert_rewrite("harness", "passthrough.building")

from arm_kernel import Machines  # noqa: E402
from armvm import kernels  # noqa: E402
from harness import ARM64, Emulator  # noqa: E402

KERNEL_MATTERS = ("tests/cache/", "tests/floating_point/", "tests/memory/", "tests/translation/",
                  "tests/passthrough/test_crossings.py", "tests/ship/test_children.py")


@pytest.fixture(scope="session")
def machines(tmp_path_factory):
    with Machines(tmp_path_factory.getbasetemp()) as booted:
        yield booted


def emulator_for(request, scratch, machines):
    kernel = request.config.getoption("--arm-kernel")
    if request.param == "arm_guest":
        return Emulator("x86_64", scratch, guest=ARM64)
    if kernel and request.param == "aarch64":
        return machines.emulator(kernel, scratch)
    return Emulator(request.param, scratch)


@pytest.fixture(params=["x86_64", "aarch64"])
def emulator(request, tmp_path, machines):
    """Runs the test once for each host. Pick one with -k."""
    return emulator_for(request, tmp_path, machines)


@pytest.fixture(params=["x86_64", "aarch64", "arm_guest"])
def any_emulator(request, tmp_path, machines):
    """Runs the test on each host, and for the arm64 guest too: build with its `guest`."""
    return emulator_for(request, tmp_path, machines)


@pytest.fixture(params=["x86_64", "arm_guest"])
def local_emulator(request, tmp_path, machines):
    """Runs the test once for each guest, on this host alone."""
    return emulator_for(request, tmp_path, machines)


@pytest.fixture
def arm_guest(tmp_path):
    return Emulator("x86_64", tmp_path, guest=ARM64)


@pytest.fixture(params=[*kernels.PACKAGED, *(pytest.param(name, marks=pytest.mark.long)
                                             for name in kernels.BUILT)])
def kernel(request, tmp_path, machines):
    """The AArch64 build, once on each arm64 kernel."""
    return machines.emulator(request.param, tmp_path)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run tests too slow for CI")
    parser.addoption("--arm-kernel", choices=kernels.NAMES,
                     help="run only the AArch64 build's tests of memory, signals and processes, "
                          "on this kernel")


def runs_on(item, kernel):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return parameters.get("kernel") == kernel or (
        "aarch64" in (parameters.get("emulator"), parameters.get("any_emulator"))
        and item.nodeid.startswith(KERNEL_MATTERS) and not item.get_closest_marker("not_in_vm"))


def pytest_collection_modifyitems(config, items):
    if kernel := config.getoption("--arm-kernel"):
        items[:] = [item for item in items if runs_on(item, kernel)]
    if not config.getoption("--long"):
        items[:] = [item for item in items if not item.get_closest_marker("long")]


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error"))
        print(f"{passed} passed, {failed + errors} failed")
