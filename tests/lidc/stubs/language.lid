/* Every feature of the language. */
library "libone.so.1" [stateful, group(pair), package("libone1"), version(one_version)];

callback si32 row_fn(void *arg, [string] const si8 *text, va_list rest);
struct table { si32 version; row_fn rows[2]; void (*close)(void *); };

si32 open_file([path] const si8 *name, struct handle **out);
sword read_file([fd] si32 fd, [range(count)] void *buffer, uword count);
row_fn swap(row_fn fn, [out] row_fn *old, void (*callback)(f32, si8));
si32 install([shadow] const struct table *table, struct *unsized, si8 *const names[]);
void installed([out, shadow] struct table *table);
struct stream { uword size; row_fn next; [shadow] const struct table *table; };
void run([in_place] struct stream *stream);
[leaf] si32 count(void);
[pure, via(count)] si32 size();
[exact] void split(f32 x, [out] f32 *whole, [out] si32 *exponent);
[exact, exp_ties] f64 grow(f64 x);
[via(vprint)] si32 print([string] const si8 *format, ...);
void note(si32 level, [printf] const si8 *format, ...);
si32 control(si32 op, ...);
[when(op == -1), when(op == 0x10)] si32 control(si32 op, f64 x);
si32 answer@ONE_1.0();
si64 answer@@ONE_2.0();
variable si8 *directory;
variable const si8 *message;
variable const si8 name[];
variable si8 *const fixed;
[guest] extended, other;
[unsupported] void internal();

library "libtwo.so.2" [stateless, opt_in, own_threads, group(pair)];

// Another library may use the same names.
callback void row_fn();
f64 count(row_fn fn);
void replaced(si32 x);
[override] void replaced(f64 x);
[leaf] replaced;
