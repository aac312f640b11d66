library "libfoo.so.1";
callback void *allocator(uword size);
[mirror] variable allocator foo_malloc;
[guest, veto] foo_long_double;
si32 foo_setting(ui32 which, void *value);
trait "settings" [call(foo_setting), with(3)];
trait "version" [file_version];
