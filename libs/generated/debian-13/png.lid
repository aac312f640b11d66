/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
ui32 png_get_cICP(const void *png_ptr, const void *info_ptr, ui8 *colour_primaries, ui8 *transfer_function, ui8 *matrix_coefficients, ui8 *video_full_range_flag);
ui32 png_get_cLLI(const void *png_ptr, const void *info_ptr, f64 *maximum_content_light_level, f64 *maximum_frame_average_light_level);
ui32 png_get_cLLI_fixed(const void *png_ptr, const void *info_ptr, ui32 *maximum_content_light_level_scaled_by_10000, ui32 *maximum_frame_average_light_level_scaled_by_10000);
ui32 png_get_mDCV(const void *png_ptr, const void *info_ptr, f64 *white_x, f64 *white_y, f64 *red_x, f64 *red_y, f64 *green_x, f64 *green_y, f64 *blue_x, f64 *blue_y, f64 *mastering_display_maximum_luminance, f64 *mastering_display_minimum_luminance);
ui32 png_get_mDCV_fixed(const void *png_ptr, const void *info_ptr, si32 *int_white_x, si32 *int_white_y, si32 *int_red_x, si32 *int_red_y, si32 *int_green_x, si32 *int_green_y, si32 *int_blue_x, si32 *int_blue_y, ui32 *mastering_display_maximum_luminance_scaled_by_10000, ui32 *mastering_display_minimum_luminance_scaled_by_10000);
void png_set_cICP(const void *png_ptr, void *info_ptr, ui8 colour_primaries, ui8 transfer_function, ui8 matrix_coefficients, ui8 video_full_range_flag);
void png_set_cLLI(const void *png_ptr, void *info_ptr, f64 maximum_content_light_level, f64 maximum_frame_average_light_level);
void png_set_cLLI_fixed(const void *png_ptr, void *info_ptr, ui32 maximum_content_light_level_scaled_by_10000, ui32 maximum_frame_average_light_level_scaled_by_10000);
void png_set_mDCV(const void *png_ptr, void *info_ptr, f64 white_x, f64 white_y, f64 red_x, f64 red_y, f64 green_x, f64 green_y, f64 blue_x, f64 blue_y, f64 mastering_display_maximum_luminance, f64 mastering_display_minimum_luminance);
void png_set_mDCV_fixed(const void *png_ptr, void *info_ptr, si32 int_white_x, si32 int_white_y, si32 int_red_x, si32 int_red_y, si32 int_green_x, si32 int_green_y, si32 int_blue_x, si32 int_blue_y, ui32 mastering_display_maximum_luminance_scaled_by_10000, ui32 mastering_display_minimum_luminance_scaled_by_10000);
