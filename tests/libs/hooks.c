/*
 * GMP's and libxml2's allocator hooks and handlers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <libxml/parser.h>
#include <libxml/xmlwriter.h>
#include <mpfr.h>

/* Memory from these has a header, so a mix-up of allocators crashes. */
#define HEADER 16

static const char document[] = "<a x='1'><b>one</b><!--two--><b>three</b></a>";
static long made, freed;

static void *allocate(size_t size)
{
    made++;
    return (char *)malloc(size + HEADER) + HEADER;
}

static void *resize(void *memory, size_t size)
{
    return memory ? (char *)realloc((char *)memory - HEADER, size + HEADER) +
                    HEADER : allocate(size);
}

static void release(void *memory)
{
    if (memory) {
        freed++;
        free((char *)memory - HEADER);
    }
}

static char *duplicate(const char *text)
{
    return strcpy(allocate(strlen(text) + 1), text);
}

static void *resize_sized(void *memory, size_t old_size, size_t size)
{
    return resize(memory, size);
}

static void release_sized(void *memory, size_t size)
{
    release(memory);
}

static void count(const char *stage)
{
    printf("%s: hooks %s, %ld left\n", stage, made ? "used" : "unused",
           made - freed);
    made = freed = 0;
}

static void compute(const char *stage)
{
    void (*release_now)(void *, size_t);
    char *digits;
    mpfr_t pi;
    mpz_t n;

    mpfr_init2(pi, 200);
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_asprintf(&digits, "%.50Rf %g", pi, 0.25);
    puts(digits);
    mpfr_free_str(digits);
    mpfr_clear(pi);
    mpfr_free_cache();

    mpz_inits(n, NULL);
    mpz_fac_ui(n, 60);
    gmp_printf("%Zx %.1Lf\n", n, 1.5L);
    digits = mpz_get_str(NULL, 10, n);
    puts(digits);
    mp_get_memory_functions(NULL, NULL, &release_now);
    printf("own free: %d\n", release_now == release_sized);
    release_now(digits, strlen(digits) + 1);
    mpz_clear(n);
    count(stage);
}

static void numbers(void)
{
    void *(*first_allocate)(size_t), *(*first_resize)(void *, size_t, size_t);
    void (*first_release)(void *, size_t);

    mp_get_memory_functions(&first_allocate, &first_resize, &first_release);
    mp_set_memory_functions(allocate, resize_sized, release_sized);
    compute("set");
    mpfr_mp_memory_cleanup();
    mp_set_memory_functions(first_allocate, first_resize, first_release);
    compute("restored");
}

static void on_signal(int number)
{
    puts("SIGFPE");
    exit(0);
}

static void divide(void)
{
    mpz_t zero;

    sigaction(SIGFPE, &(struct sigaction) { .sa_handler = on_signal }, NULL);
    mpz_init(zero);
    mpz_tdiv_q(zero, zero, zero);
    exit(1);
}

static void parse(const char *stage)
{
    xmlDoc *tree = xmlReadMemory(document, strlen(document), "a", NULL, 0);
    xmlChar *text = xmlNodeGetContent(xmlDocGetRootElement(tree));

    printf("%s, own free: %d\n", text, xmlFree == release);
    xmlFree(text);
    xmlNodeAddContent(xmlDocGetRootElement(tree), BAD_CAST "four");
    tree->encoding = BAD_CAST xmlMemStrdup("UTF-8");
    xmlDocDump(stdout, tree);
    xmlFreeDoc(tree);
    xmlCleanupParser();
    count(stage);
}

static void trees(void)
{
    xmlFreeFunc first_release = xmlFree;
    xmlMallocFunc first_allocate = xmlMalloc;
    xmlReallocFunc first_resize = xmlRealloc;
    xmlStrdupFunc first_duplicate = xmlMemStrdup;

    /* Before any call, and without the function that is meant for it. */
    xmlFree = release;
    xmlMalloc = xmlMallocAtomic = allocate;
    xmlRealloc = resize;
    xmlMemStrdup = duplicate;
    parse("assigned");
    xmlMemSetup(first_release, first_allocate, first_resize, first_duplicate);
    parse("restored");
    xmlMemSetup(release, allocate, resize, duplicate);
    parse("set");
}

static void start(void *user, const xmlChar *name, const xmlChar *prefix,
                  const xmlChar *uri, int spaces, const xmlChar **space,
                  int attributes, int defaulted, const xmlChar **attribute)
{
    printf("<%s %s>", name, attributes ? (char *)attribute[0] : "");
}

static void characters(void *user, const xmlChar *text, int length)
{
    printf("%.*s", length, text);
}

static void events(void)
{
    static const xmlSAXHandler handlers = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = start,
        .characters = characters,
    };
    xmlSAXHandler *sax = (xmlSAXHandler *)&handlers;
    xmlParserCtxt *parser = xmlCreatePushParserCtxt(sax, NULL, "", 0, "a");

    xmlParseChunk(parser, document, strlen(document), 1);
    xmlFreeParserCtxt(parser);
    xmlSAXUserParseMemory(sax, NULL, document, strlen(document));
}

static void complain(void *stream, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
}

static void formats(void)
{
    xmlBuffer *buffer = xmlBufferCreate();
    xmlTextWriter *writer = xmlNewTextWriterMemory(buffer, 0);

    xmlTextWriterWriteFormatElement(writer, BAD_CAST "a", "%g %s", 0.5, "b");
    xmlFreeTextWriter(writer);
    puts((char *)xmlBufferContent(buffer));
    xmlGenericError(NULL, "%d %g\n", 1, 2.5);
    xmlSetGenericErrorFunc(stdout, complain);
    xmlReadMemory(document, 15, "cut", NULL, 0);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        { "numbers", numbers }, { "divide", divide }, { "trees", trees },
        { "events", events }, { "formats", formats },
    };

    for (int i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        if (!strcmp(argv[1], cases[i].name)) {
            cases[i].run();
            return 0;
        }
    }
    return 1;
}
