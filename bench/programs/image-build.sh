#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# The steps of a container image's build. The arguments are /usr, a .deb, how many times to
# install it, a configure script, and a C file.
set -eu
mkdir -p work/root/var/lib/dpkg
cd work

for _ in $(seq "$3"); do
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/root" --log=/dev/null --force-not-root \
        --force-script-chrootless --force-unsafe-io --install "$2" >/dev/null
done
cat root/usr/share/sample/* | cksum

for pip in "$1"/share/python-wheels/pip-*.whl; do
    python3 "$pip/pip" install -q --no-index --disable-pip-version-check \
        --root-user-action=ignore --target site "$1"/share/python-wheels/setuptools-*.whl
done
find site -name '*.pyc' | wc -l

cp "$4" configure
cat >Makefile.in <<END
.PHONY: all
all: \$(addsuffix .o,\$(shell seq $3))
%.o: $5
	@CC@ @CFLAGS@ @DEFS@ -c -o \$@ \$<
END
sh configure -q
make -s
grep -o 'HAVE_[A-Z_]*' Makefile | cksum
