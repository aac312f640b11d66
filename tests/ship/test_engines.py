# SPDX-License-Identifier: GPL-2.0-or-later
"""The commands of docs/containers.md, with the arm64 packages and real engines on an arm64 kernel.

The tests share one machine, and each leaves it as it was.
"""

import json
import os
import tarfile

import pytest
from harness import ROOT
from ship.arm_machine import boot_debian
from ship.support import make_small_root, succeed

pytestmark = [pytest.mark.long, pytest.mark.skipif(os.geteuid() != 0, reason="needs root's files")]

# The image goes by the name in the manual, and is never pulled.
IMAGE = "debian:12"
REPORT = "/run/qemu-lid/own/report"
UNAME = f"QEMU_REPORT={REPORT} uname -m && cat {REPORT}"
# A cold run translates about 700.
FEW_BLOCKS = 70


def fill(shared):
    succeed(ROOT / "scripts/build-debs", "--output", shared, "--unhardened", "--no-lintian",
            "arm64")
    root = make_small_root(shared / "root", "uname", "cat", "true")
    succeed("tar", "-C", root, "-cf", shared / "image.tar", ".")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shared")
    directory.chmod(0o777)
    fill(directory)
    return directory


@pytest.fixture(scope="module")
def debian(shared):
    with boot_debian(shared) as machine:
        machine.run(f"""
            # This root was only unpacked, so dpkg knows of no packages.
            printf '%s\\n' force-depends force-bad-path >>/etc/dpkg/dpkg.cfg
            dpkg --install /shared/qemu-lid{{,-glibc}}_*.deb
            qemu-lid binfmt install  # the package takes this root for a chroot
            qemu-lid containers install
            podman import --arch amd64 /shared/image.tar docker.io/library/{IMAGE}
            podman save {IMAGE} | qemu-lid containers compile -
        """)
        yield machine


@pytest.fixture(scope="module")
def rootless(debian):
    debian.run(f"podman import --arch amd64 /shared/image.tar docker.io/library/{IMAGE}", user=True)


@pytest.fixture(scope="module")
def docker(debian):
    debian.run(f"""
        echo '{{"features": {{"cdi": true}}}}' >/etc/docker/daemon.json
        setsid dockerd --bridge=none --iptables=false --ip6tables=false &>/shared/dockerd.log &
        until docker version &>/dev/null; do kill -0 $!; sleep 2; done
        podman save {IMAGE} | docker load
    """)


def check_served(result, runs=1):
    """Assert that uname had the bundle's libraries and the host's code."""
    assert len(result.reports) == runs and result.native("libc.so.6") > 0, result.stdout
    for report in result.reports:
        assert report["blocks"]["from_cache"] > 0 and report["blocks"]["translated"] < FEW_BLOCKS


def top_layer(path):
    with tarfile.open(path) as image:
        [manifest] = json.load(image.extractfile("manifest.json"))
        with tarfile.open(fileobj=image.extractfile(manifest["Layers"][-1])) as layer:
            return layer.getnames()


@pytest.mark.parametrize(("user", "flags"), [
    (False, ""), (False, "--privileged --device /dev/null:/dev/other -v /shared:/shared"),
    (True, ""), (True, "--read-only --user 1234 --unsetenv HOME"),
], ids=["root", "other-flags", "rootless", "confined"])
def test_podman_run(debian, rootless, user, flags):
    result = debian.run(f"podman run --rm --pull never --arch amd64 {flags} {IMAGE} "
                        f"sh -c '{UNAME}'", user)
    assert result.stdout == "x86_64\n"
    check_served(result)


@pytest.mark.parametrize("user", [False, True], ids=["root", "rootless"])
def test_podman_build(debian, rootless, shared, user):
    result = debian.run(f"""
        mkdir -p context
        printf '%s\\n' 'FROM {IMAGE}' 'RUN {UNAME} && echo >/made' >context/Containerfile
        podman build --pull=never --arch amd64 -t built context
        podman save -q -o /shared/built-{user}.tar built
    """, user)
    check_served(result)
    names = top_layer(shared / f"built-{user}.tar")
    assert "made" in names and not [name for name in names if "qemu" in name or "cache" in name]


def test_a_rootful_container_cannot_write_the_hosts_files(debian):
    result = debian.run(f"""podman run --rm --pull never --arch amd64 {IMAGE} sh -c '
        for name in cache lib own; do true >/run/qemu-lid/$name/file && echo $name; done'""")
    assert result.stdout == "own\n" and result.stderr.count("Read-only file system") == 2


def test_process_1_keeps_its_code_in_a_volume(debian):
    result = debian.run(f"""
        for _ in 1 2; do
            podman run --rm --pull never --arch amd64 -v qemu-lid-cache:/qemu-lid-cache \\
                -e QEMU_TB_CACHE=/qemu-lid-cache -e QEMU_TB_CACHE_SYSTEM=off \\
                -v /shared:/shared -e QEMU_REPORT=/shared/process-1 {IMAGE} uname -m
        done
        cat /shared/process-1
    """)
    first = result.reports.pop(0)
    assert first["pid"] == 1 and first["blocks"]["translated"] > FEW_BLOCKS
    check_served(result)


@pytest.mark.parametrize("entry", ["", "--entrypoint /opt/qemu-lid/bin/qemu-x86_64"],
                         ids=["binfmt", "entry-point"])
def test_a_bundle_that_is_mounted_by_hand(debian, entry):
    result = debian.run(f"""
        [ -e /opt/qemu-lid ] || qemu-lid bundle /opt/qemu-lid
        {"qemu-lid binfmt remove; trap 'qemu-lid binfmt install' EXIT" * bool(entry)}
        podman run --rm --pull never --arch amd64 -v /opt/qemu-lid:/opt/qemu-lid:ro {entry} \\
            -e HOME=/root {IMAGE} /bin/sh -c '{UNAME}; cd; echo .cache/*'
    """)
    assert result.stdout == "x86_64\n.cache/qemu-lid\n" and result.native("libc.so.6") > 0


def test_docker_run(debian, docker):
    result = debian.run(f"docker run --rm --pull never --network host --platform linux/amd64 "
                        f"--device qemu-lid/emulator=shared {IMAGE} sh -c '{UNAME}'")
    assert result.stdout == "x86_64\n"
    check_served(result)


def test_docker_build(debian, docker, shared):
    result = debian.run(f"""
        mkdir -p docker-context; cd docker-context
        cat >Dockerfile <<'END'
FROM {IMAGE}
RUN --mount=from=qemu-lid,target=/run/qemu-lid \\
    --mount=from=qemu-lid-cache,target=/run/qemu-lid/cache \\
    QEMU_REPORT=/report uname -m
END
        docker build --network host --platform linux/amd64 -t built \\
            --build-context qemu-lid=/var/lib/qemu-lid/bundle \\
            --build-context qemu-lid-cache=/var/cache/qemu-lid .
        docker save -o /shared/built-docker.tar built
        docker cp $(docker create --platform linux/amd64 built true):/report - | tar -xO
    """)
    check_served(result)
    assert not [name for name in top_layer(shared / "built-docker.tar")
                if "qemu" in name or "cache" in name]


def test_the_trigger_compiles_new_packages(debian):
    result = debian.run("""
        trap 'dpkg --purge qemu-lid-precompile early:amd64 late:amd64 >&2' EXIT
        dpkg --add-architecture amd64
        for name in early late; do
            mkdir -p $name/DEBIAN $name/opt
            cp /shared/root/usr/bin/true $name/opt/$name; echo $name >>$name/opt/$name
            printf '%s\\n' "Package: $name" 'Version: 1' 'Architecture: amd64' \\
                'Maintainer: nobody' 'Description: none' >$name/DEBIAN/control
            dpkg-deb --build $name >&2
        done
        dpkg --install early.deb /shared/qemu-lid-precompile_*.deb
        dpkg --install late.deb
        QEMU_LD_PREFIX=/shared/root QEMU_LOG=tbcache /opt/late
    """)
    assert result.stdout.count("1 files compiled, 0 current, 0 skipped") == 2
    assert "/opt/late: hit: /var/cache/qemu-lid/" in result.stderr


def test_containers_still_start_after_removal(debian):
    result = debian.run(f"""
        trap 'qemu-lid containers install >&2' EXIT
        podman create --name before --pull never --arch amd64 {IMAGE} uname -m >&2
        qemu-lid containers remove
        podman start --attach before
        podman run --rm --pull never --arch amd64 {IMAGE} uname -m
    """)
    assert result.stdout == "x86_64\n" * 2
