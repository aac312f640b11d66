library "libfoo.so.1";
[review("it is variadic")] si32 waiting(si32 op, ...);
[review("no header declares it")] unknown;
[review("it is variadic")] si32 accepted(si32 op, ...);
[review("no header declares it")] replaced, refused;
[reviewed] accepted;
[override] void replaced();
[unsupported] refused;
