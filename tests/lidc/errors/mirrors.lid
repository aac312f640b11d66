library "libfoo.so.1";
callback void hook();
[mirror] variable void *untyped;
[mirror] variable const hook constant;
[mirror] variable hook several[2];
[mirror] variable struct table whole;
[mirror, guest] variable hook both;
[mirror] void function();
[veto, leaf] void other();
