library "libfoo.so.1";
include "nowhere.lid";
not_reached f();
