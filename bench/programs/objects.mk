# SPDX-License-Identifier: GPL-2.0-or-later
# Compiles SOURCE into a different object for each of NAMES.
all: $(NAMES:=.o)

$(NAMES:=.o): %.o: $(SOURCE)
	$(CC) -O2 -nostdinc -Dwalk0=walk$* -c -o $@ $<
