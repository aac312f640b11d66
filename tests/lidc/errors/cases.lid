library "libfoo.so.1";
[when(op == 1)] si32 no_general(si32 op);
si32 control(si32 op, ...);
[when(code == 1)] si32 control(si32 op, f64 x);
[when(op == 1)] si32 control(si64 op, f64 x);
[when(op == 0x80000000)] si32 control(si32 op, f64 x);
[when(op == 2), when(op == 2)] si32 control(si32 op, f64 x);
[when(op)] si32 control(si32 op, f64 x);
