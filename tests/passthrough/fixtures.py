# SPDX-License-Identifier: GPL-2.0-or-later
"""The fixtures that run a test of passthrough for every guest and host."""

from dataclasses import replace

import pytest
from harness import ARM64, Emulator
from passthrough.building import Builder
from passthrough.debian import root_with_all_libraries


class ArmGuest(Emulator):
    """Its root may have an update of OpenSSL that this machine lacks."""

    def direct(self, *command, env=None, **options):
        return super().direct(*command, env={"QEMU_LID_ACCEPT": "openssl"} | (env or {}), **options)


def make_emulator(request, tmp_path, machines):
    kernel = request.config.getoption("--arm-kernel")
    if request.param == "arm_guest":
        return ArmGuest("x86_64", tmp_path, guest=ARM64)
    if request.param == "arm_guest_libraries":
        return ArmGuest("x86_64", tmp_path, guest=replace(ARM64, root=root_with_all_libraries()))
    if kernel and request.param == "aarch64":
        return machines.emulator(kernel, tmp_path)
    return Emulator(request.param, tmp_path)


@pytest.fixture(scope="session")
def builder(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("built"))


@pytest.fixture
def build(builder, request):
    return builder.serving(request)
