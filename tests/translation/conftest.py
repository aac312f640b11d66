# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the guest programs of this directory."""

import functools
from pathlib import Path

import pytest
from harness import compile_c


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """Maps the name of a program here to its executable."""
    directory = tmp_path_factory.mktemp("translation")

    @functools.cache
    def build(name, *flags):
        return compile_c(directory / "".join([name, *flags]), "-D_GNU_SOURCE", "-pthread", *flags,
                         *Path(__file__).parent.glob(f"{name}.[cS]"))
    return build
