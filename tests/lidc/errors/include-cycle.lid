library "libfoo.so.1";
include "../errors/include-cycle.lid";
