library "libfoo.so.1";
include "../format-1.lidc";
