/* Each place in abi.txt is what the x86-64 psABI gives. */
library "libabi.so.1";

f64 scalars(ui1 a, si8 b, f32 c, ui16 d, si32 e, f64 f, sword g, void *h, ui64 i);
void nine_floats(f64, f64, f64, f64, f64, f64, f64, f64, f32 spilled, si32 not_spilled);
fcomplex complex(fcomplex z, fcomplex32 w);

struct floats { f32 x, y, z; };
struct mixed { f64 real; si32 count; };
struct shared_eightbyte { f32 x; si8 tag[3]; f32 y; };
struct nested { struct floats inner; si32 last; };
struct unlike_floats { f32 x; f64 y; };
union number { f64 real; si64 whole; };
union floats_only { f32 pair[2]; f32 one; };
struct large { f64 matrix[2][2]; };

struct mixed small_structs(struct floats a, struct mixed b, struct shared_eightbyte c,
                           struct nested d);
struct floats unions(union number a, union floats_only b, struct unlike_floats c);
struct large hidden_pointer(si32 a, struct large b, struct(17) c, struct(3) d);

/* A struct that does not fit goes on the stack whole, and leaves its register. */
struct(16) no_split(sword, sword, sword, sword, sword, struct(16) whole, sword last);
