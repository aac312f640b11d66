/*
 * FreeType 2, which computes in fixed point
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libfreetype.so.6" [stateful, package("libfreetype6")];

include "generated/debian-12/freetype.lid";
include "generated/debian-13/freetype.lid";

/* Releases draw other pixels, and it tells its version only once it is set up. */
trait "version" [file_version];
trait "HarfBuzz" [text("libharfbuzz.so*")];
trait "Brotli" [text("libbrotlidec.so*")];
trait "bzip2" [text("libbz2.so*")];

/* Given no library, it has one error in a build with ClearType, and another without. */
[override] si32 FT_Library_SetLcdFilterWeights(uword library, ui8 *weights);
trait "subpixel rendering" [call(FT_Library_SetLcdFilterWeights), with(0)];

[pure] FT_DivFix, FT_MulDiv, FT_MulFix, FT_Vector_Transform;

/* The debugger of FreeType's demos uses these. */
[override] void *TT_New_Context(void *driver);
[override] si32 TT_RunIns(void *context);

struct outline_funcs {
    si32 (*move_to)(const void *to, void *user);
    si32 (*line_to)(const void *to, void *user);
    si32 (*conic_to)(const void *control, const void *to, void *user);
    si32 (*cubic_to)(const void *first, const void *second, const void *to, void *user);
    si32 shift;
    sword delta;
};
[override] si32 FT_Outline_Decompose(void *outline, [shadow] const struct outline_funcs *funcs,
                                     void *user);

struct raster_params {
    void *before[3];
    void (*gray_spans)(si32 y, si32 count, const void *spans, void *user);
};
[override] si32 FT_Outline_Render(void *library, void *outline,
                                  [in_place] struct raster_params *params);
