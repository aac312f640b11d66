/*
 * Which attributes exist, and where each may stand
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/attributes.h"

#define ON(site) (1 << LIDC_ON_##site)
#define ON_SYMBOLS (ON(FUNCTION) | ON(NAMES))
#define ON_VALUES (ON(PARAMETER) | ON(FUNCTION) | ON(CASE) | ON(CALLBACK))
#define A_FUNCTION LIDC_ARGUMENT_NAME, "(function)"
#define A_STRING(example) LIDC_ARGUMENT_STRING, "(\"" example "\")"

/* Two attributes of one family exclude each other. */
typedef enum Family {
    NO_FAMILY,
    STATE,
    CALL_PATH,
    MEANING,
    SOURCE,
    OUTCOME,
} Family;

static const struct {
    const char *name;
    unsigned sites;
    Family family;
    LidcArgumentKind argument;
    const char *example;
    bool may_repeat;
} known[LIDC_ATTRIBUTE_COUNT] = {
    [LIDC_STATEFUL] = { "stateful", ON(LIBRARY), STATE },
    [LIDC_STATELESS] = { "stateless", ON(LIBRARY), STATE },
    [LIDC_OPT_IN] = { "opt_in", ON(LIBRARY) },
    [LIDC_OWN_THREADS] = { "own_threads", ON(LIBRARY) },
    [LIDC_GROUP] = { "group", ON(LIBRARY), NO_FAMILY, LIDC_ARGUMENT_NAME,
                     "(name)" },
    [LIDC_PACKAGE] = { "package", ON(LIBRARY) | ON(VARIANT), NO_FAMILY,
                       LIDC_ARGUMENT_STRING, "(\"name\")" },
    [LIDC_VERSION] = { "version", ON(LIBRARY), NO_FAMILY, LIDC_ARGUMENT_NAME,
                       "(function)" },
    [LIDC_OVERRIDE] = { "override", ON(LIBRARY) | ON(FUNCTION) | ON(VARIABLE) },
    [LIDC_GUEST] = { "guest", ON_SYMBOLS | ON(VARIABLE), CALL_PATH },
    [LIDC_UNSUPPORTED] = { "unsupported", ON_SYMBOLS, CALL_PATH },
    [LIDC_VETO] = { "veto", ON_SYMBOLS, CALL_PATH },
    [LIDC_MIRROR] = { "mirror", ON(VARIABLE), CALL_PATH },
    [LIDC_LEAF] = { "leaf", ON_SYMBOLS, CALL_PATH },
    [LIDC_PURE] = { "pure", ON_SYMBOLS, CALL_PATH },
    [LIDC_EXACT] = { "exact", ON_SYMBOLS, CALL_PATH },
    [LIDC_EXP_TIES] = { "exp_ties", ON_SYMBOLS },
    [LIDC_GUEST_ON_ARM] = { "guest_on_arm", ON_SYMBOLS },
    [LIDC_VIA] = { "via", ON_SYMBOLS, NO_FAMILY, LIDC_ARGUMENT_NAME,
                   "(function)" },
    [LIDC_WHEN] = { "when", ON(CASE), NO_FAMILY, LIDC_ARGUMENT_COMPARISON,
                    "(parameter == number)", true },
    [LIDC_REVIEW] = { "review", ON_SYMBOLS | ON(VARIABLE), NO_FAMILY,
                      LIDC_ARGUMENT_STRING, "(\"reason\")" },
    [LIDC_REVIEWED] = { "reviewed", ON(NAMES) },
    [LIDC_STRING] = { "string", ON_VALUES },
    [LIDC_PATH] = { "path", ON_VALUES },
    [LIDC_FD] = { "fd", ON_VALUES },
    [LIDC_RANGE] = { "range", ON(PARAMETER), MEANING, LIDC_ARGUMENT_NAME,
                     "(parameter)" },
    [LIDC_PRINTF] = { "printf", ON(PARAMETER), MEANING },
    [LIDC_OUT] = { "out", ON(PARAMETER) },
    [LIDC_SHADOW] = { "shadow", ON(PARAMETER) | ON(FIELD), MEANING },
    [LIDC_IN_PLACE] = { "in_place", ON(PARAMETER), MEANING },
    [LIDC_CALL] = { "call", ON(TRAIT), SOURCE, A_FUNCTION },
    [LIDC_EACH] = { "each", ON(TRAIT), SOURCE, A_FUNCTION },
    [LIDC_TEXT] = { "text", ON(TRAIT), SOURCE, A_STRING("pattern") },
    [LIDC_EXPORTS] = { "exports", ON(TRAIT), SOURCE, A_FUNCTION, true },
    [LIDC_DISPATCHED] = { "dispatched", ON(TRAIT), SOURCE, A_FUNCTION, true },
    [LIDC_NEWEST_VERSION] = { "newest_version", ON(TRAIT), SOURCE,
                              A_STRING("prefix") },
    [LIDC_FILE_VERSION] = { "file_version", ON(TRAIT), SOURCE },
    [LIDC_WITH] = { "with", ON(TRAIT), NO_FAMILY, LIDC_ARGUMENT_NUMBER,
                    "(number)", true },
    [LIDC_FROM] = { "from", ON(TRAIT), NO_FAMILY, A_STRING("soname") },
    [LIDC_WORDS] = { "words", ON(TRAIT) },
    [LIDC_QUOTED] = { "quoted", ON(TRAIT) },
    [LIDC_ONLY] = { "only", ON(TRAIT), NO_FAMILY, A_STRING("pattern"), true },
    [LIDC_IGNORE] = { "ignore", ON(TRAIT), NO_FAMILY, A_STRING("pattern"),
                      true },
    [LIDC_AT_LEAST] = { "at_least", ON(TRAIT) },
    [LIDC_AFFECTS] = { "affects", ON(TRAIT), OUTCOME, A_FUNCTION, true },
    [LIDC_BRIDGE] = { "bridge", ON(TRAIT), OUTCOME, A_STRING("VARIABLE=*"),
                      true },
    [LIDC_MODULES] = { "modules", ON(TRAIT), OUTCOME },
    [LIDC_PREFIX] = { "prefix", ON(VARIANT), NO_FAMILY, A_STRING("text") },
    [LIDC_SUFFIX] = { "suffix", ON(VARIANT), NO_FAMILY, A_STRING("text") },
    [LIDC_ILP64] = { "ilp64", ON(VARIANT) },
};

static const char *const site_names[] = {
    [LIDC_ON_LIBRARY] = "a library",
    [LIDC_ON_FUNCTION] = "a function",
    [LIDC_ON_CASE] = "a [when] case",
    [LIDC_ON_NAMES] = "a list of names",
    [LIDC_ON_VARIABLE] = "a variable",
    [LIDC_ON_CALLBACK] = "a callback",
    [LIDC_ON_PARAMETER] = "a parameter",
    [LIDC_ON_STRUCT] = "a struct",
    [LIDC_ON_FIELD] = "a field",
    [LIDC_ON_INCLUDE] = "an include",
    [LIDC_ON_TRAIT] = "a trait",
    [LIDC_ON_VARIANT] = "a variant",
};

bool lidc_attribute_is(const LidcAttribute *attribute, LidcAttributeId id)
{
    return !strcmp(attribute->name.text, known[id].name);
}

static bool exclude_each_other(int a, int b)
{
    return a != b && known[a].family && known[a].family == known[b].family &&
           (MIN(a, b) != LIDC_GUEST || MAX(a, b) != LIDC_VETO);
}

static bool check_attribute(LidcLog *log, const LidcAttribute *attribute,
                            int id, LidcSite site, const LidcAttributes *seen)
{
    const char *name = attribute->name.text;
    LidcSpan span = attribute->name.span;

    if (id == LIDC_ATTRIBUTE_COUNT) {
        return lidc_error(log, span, "unknown attribute '%s'", name);
    }
    if (!(known[id].sites & 1 << site)) {
        return lidc_error(log, span, "[%s] does not apply to %s", name,
                          site_names[site]);
    }
    if (attribute->kind != known[id].argument) {
        return lidc_error(log, span, "write this attribute as [%s%s]", name,
                          known[id].example ?: "");
    }
    if (seen->get[id] && !known[id].may_repeat) {
        return lidc_error(log, span, "[%s] is given twice", name);
    }
    for (int i = 0; i < LIDC_ATTRIBUTE_COUNT; i++) {
        if (seen->get[i] && exclude_each_other(i, id)) {
            return lidc_error(log, span, "[%s] cannot be combined with [%s]",
                              name, known[i].name);
        }
    }
    return true;
}

LidcAttributes lidc_check_attributes(LidcLog *log, LidcList list, LidcSite site)
{
    LidcAttributes found = { 0 };

    LIDC_FOREACH(LidcAttribute, attribute, list) {
        int id = 0;

        while (id < LIDC_ATTRIBUTE_COUNT && !lidc_attribute_is(attribute, id)) {
            id++;
        }
        if (check_attribute(log, attribute, id, site, &found)) {
            found.get[id] = attribute;
        }
    }
    return found;
}
