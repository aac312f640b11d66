library "libfoo.so.1" [stateless];
si32 sum(si32 a, ui32 b);
const si8 *option(si32 index);
trait "options" [each(option), ignore("COMPILER=*"), affects(sum)];
trait "home" [call(option), with(3), quoted, bridge("FOO=*/foo.conf")];
variant "libfoo-r*.so";
variant "libfoo64.so.1" [prefix("my_"), suffix("64_"), ilp64, package("libfoo64-1")];
