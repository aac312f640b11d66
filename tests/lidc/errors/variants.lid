library "libfoo.so.1" [group(pair)];
variant "libfoo64.so.1" [ilp64];
