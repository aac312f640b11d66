#include <stdio.h>
library "libfoo.so.1";
si32 a(si32 x) % ;
si32 b(struct(12abc) x);
si32 c(struct(99999999999999999999) x);
include “typographic.lid”;
include "open.lid;
	/* é */ si32 d(si32 ?);
/* never closed
