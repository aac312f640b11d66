library libfoo;
library "libfoo.so.1";
f64 no_semicolon(f64 x)
f64 skipped(f64 x);
f64 no_parenthesis(f64 x;
struct point { f64 x y; f64 z; };
[leaf f64 no_bracket();
f64 dots_first(..., f64 x);
f64 at_the_end(f64 x)
