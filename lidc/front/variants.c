/*
 * Variants: builds of a library with another soname, or other symbols
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/unit.h"

static const char *text_of(const LidcAttributes *attributes, LidcAttributeId id)
{
    return attributes->get[id] ? attributes->get[id]->argument.text : NULL;
}

void lidc_declare_variant(LidcUnit *unit, LidcName soname,
                          const LidcAttributes *attributes)
{
    LidcVariant *variant = lidc_alloc(unit, sizeof(*variant));

    *variant = (LidcVariant) {
        .soname = soname,
        .prefix = text_of(attributes, LIDC_PREFIX),
        .suffix = text_of(attributes, LIDC_SUFFIX),
        .package = text_of(attributes, LIDC_PACKAGE),
        .is_ilp64 = attributes->get[LIDC_ILP64],
    };
    if (!*soname.text || strchr(soname.text, '/')) {
        lidc_error(&unit->log, soname.span, "name a variant by its soname, "
                   "with no directory");
    } else if (unit->library->variants.count == LIDC_MAX_VARIANTS) {
        lidc_error(&unit->log, soname.span, "a library is limited to %d "
                   "variants", LIDC_MAX_VARIANTS);
    } else {
        lidc_append(&unit->library->variants, variant);
    }
}

static void *copy_of(LidcUnit *unit, const void *data, size_t size)
{
    return memcpy(lidc_alloc(unit, size), data, size);
}

static const char *renamed(LidcUnit *unit, const LidcVariant *variant,
                           const char *name)
{
    g_autofree char *text = g_strconcat(variant->prefix ?: "", name ?: "",
                                        variant->suffix, NULL);

    return name ? g_string_chunk_insert(unit->names, text) : NULL;
}

/*
 * Every si32 becomes an si64, in the same register or stack slot. That does no
 * harm to one that the build has left alone: the upper half is never read.
 */
static const LidcSignature *widened(LidcUnit *unit, const LidcSignature *narrow)
{
    int count = narrow->stored.param_count + 1;
    LidcSignature *wide =
        copy_of(unit, narrow, sizeof(*wide) + count * sizeof(LidcValue));

    for (int i = 0; i < count; i++) {
        LidValue *value = &wide->values[i].stored;

        if (value->kind == LID_SIGNED && value->size == 4) {
            value->size = value->align = 8;
        }
    }
    return wide;
}

static LidcSymbol *vary_symbol(LidcUnit *unit, const LidcVariant *variant,
                               const LidcSymbol *original)
{
    LidcSymbol *symbol = copy_of(unit, original, sizeof(*symbol));

    symbol->name.text = renamed(unit, variant, symbol->name.text);
    symbol->via = renamed(unit, variant, symbol->via);
    if (variant->is_ilp64 && symbol->signature) {
        symbol->signature = widened(unit, symbol->signature);
        symbol->cases = (LidcList) { };
        LIDC_FOREACH(LidcCase, each, original->cases) {
            LidcCase wide = { NULL, each->value, each->param,
                              widened(unit, each->signature) };

            lidc_append(&symbol->cases, copy_of(unit, &wide, sizeof(wide)));
        }
    }
    return symbol;
}

static bool names_symbol(LidTermKind kind)
{
    return kind <= LID_TERM_EACH || kind == LID_TERM_EXPORTS ||
           kind == LID_TERM_DISPATCHED || kind == LID_TERM_AFFECTS;
}

static LidcTrait *vary_trait(LidcUnit *unit, const LidcVariant *variant,
                             const LidcTrait *original)
{
    LidcTrait *trait = lidc_alloc(unit, sizeof(*trait));

    trait->name = original->name;
    LIDC_FOREACH(LidcTerm, each, original->terms) {
        LidcTerm term = { NULL, each->kind, each->text, each->number };

        if (names_symbol(term.kind)) {
            term.text.text = renamed(unit, variant, term.text.text);
        }
        lidc_append(&trait->terms, copy_of(unit, &term, sizeof(term)));
    }
    return trait;
}

static void expand(LidcUnit *unit, const LidcLibrary *original,
                   const LidcVariant *variant)
{
    LidcLibrary *library = lidc_add_library(unit, variant->soname);

    library->flags = original->flags | LID_LIBRARY_VARIANT;
    library->group = variant->soname.text;
    library->package = variant->package;
    library->version_function.text =
        renamed(unit, variant, original->version_function.text);
    for (int i = 0; i < original->symbols->len; i++) {
        g_ptr_array_add(library->symbols,
                        vary_symbol(unit, variant,
                                    original->symbols->pdata[i]));
    }
    LIDC_FOREACH(LidcTrait, trait, original->traits) {
        lidc_append(&library->traits, vary_trait(unit, variant, trait));
    }
}

void lidc_expand_variants(LidcUnit *unit, const LidcLibrary *library)
{
    LIDC_FOREACH(LidcVariant, variant, library->variants) {
        if (lidc_is_alias(variant)) {
            continue;
        }
        if (strcmp(library->group, library->soname.text)) {
            lidc_error(&unit->log, variant->soname.span, "a variant of a "
                       "library in a group cannot change its symbols");
        } else if (unit->libraries->len == LIDC_MAX_LIBRARIES) {
            lidc_error(&unit->log, variant->soname.span, "a LID is limited to "
                       "%d libraries", LIDC_MAX_LIBRARIES);
        } else {
            expand(unit, library, variant);
        }
    }
}
