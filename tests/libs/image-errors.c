/*
 * Leaves libjpeg and libpng by longjmp, many times over, as their manuals say
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <jpeglib.h>

/* More than the native calls that may be in progress at once. */
#define ROUNDS 10100

static unsigned char garbage[64] = "neither a JPEG nor a PNG";
static char message[JMSG_LENGTH_MAX];
static jmp_buf escape;

static void leave_jpeg(j_common_ptr decoder)
{
    decoder->err->format_message(decoder, message);
    longjmp(escape, 1);
}

static void fail_in_jpeg(void)
{
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;

    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = leave_jpeg;
    jpeg_create_decompress(&decoder);
    if (!setjmp(escape)) {
        jpeg_mem_src(&decoder, garbage, sizeof(garbage));
        jpeg_read_header(&decoder, TRUE);
        puts("libjpeg went on");
    }
    jpeg_destroy_decompress(&decoder);
}

static void note_png_error(png_structp reader, png_const_charp text)
{
    snprintf(message, sizeof(message), "%s", text);
    png_longjmp(reader, 1);
}

static void fail_in_png(void)
{
    FILE *file = fmemopen(garbage, sizeof(garbage), "r");
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL,
                                                note_png_error, NULL);
    png_infop info = png_create_info_struct(reader);

    if (!setjmp(png_jmpbuf(reader))) {
        png_init_io(reader, file);
        png_read_info(reader, info);
        puts("libpng went on");
    }
    png_destroy_read_struct(&reader, &info, NULL);
    fclose(file);
}

int main(void)
{
    png_image image = { .version = PNG_IMAGE_VERSION };

    for (int i = 0; i < ROUNDS; i++) {
        fail_in_jpeg();
    }
    puts(message);
    for (int i = 0; i < ROUNDS; i++) {
        fail_in_png();
    }
    puts(message);

    /* Here both the setjmp and the longjmp are the library's. */
    png_image_begin_read_from_memory(&image, garbage, sizeof(garbage));
    puts(image.message);
    return 0;
}
