/*
 * Checking traits: what tells one build of a library from another
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/unit.h"

static const struct {
    LidcAttributeId attribute;
    LidTermKind term;
} meanings[] = {
    { LIDC_CALL, LID_TERM_NUMBER }, { LIDC_EACH, LID_TERM_EACH },
    { LIDC_TEXT, LID_TERM_TEXT }, { LIDC_EXPORTS, LID_TERM_EXPORTS },
    { LIDC_DISPATCHED, LID_TERM_DISPATCHED },
    { LIDC_NEWEST_VERSION, LID_TERM_NEWEST_VERSION },
    { LIDC_FILE_VERSION, LID_TERM_FILE_VERSION },
    { LIDC_WITH, LID_TERM_WITH }, { LIDC_FROM, LID_TERM_FROM },
    { LIDC_WORDS, LID_TERM_WORDS }, { LIDC_QUOTED, LID_TERM_QUOTED },
    { LIDC_ONLY, LID_TERM_ONLY }, { LIDC_IGNORE, LID_TERM_IGNORE },
    { LIDC_AT_LEAST, LID_TERM_AT_LEAST }, { LIDC_AFFECTS, LID_TERM_AFFECTS },
    { LIDC_BRIDGE, LID_TERM_BRIDGE }, { LIDC_MODULES, LID_TERM_MODULES },
};

static const LidcSignature *signature_of(LidcUnit *unit, LidcName name)
{
    const LidcSymbol *symbol =
        g_hash_table_lookup(unit->library->by_name, name.text);

    if (!symbol || !symbol->signature) {
        lidc_error(&unit->log, name.span, "'%s' needs a prototype before this "
                   "trait", name.text);
        return NULL;
    }
    return symbol->signature;
}

static bool takes_only_outputs(const LidcSignature *signature)
{
    int count = signature->stored.param_count;

    for (int i = 1; i <= count; i++) {
        if (signature->values[i].stored.kind != LID_POINTER) {
            return false;
        }
    }
    return count && count <= LID_GUEST_GPRS;
}

/* The prototype tells how to ask a function, and what its answer is. */
static bool check_call(LidcUnit *unit, LidcTerm *term, bool has_argument)
{
    const LidcSignature *signature = signature_of(unit, term->text);
    const LidValue *result;

    if (!signature) {
        return false;
    }
    result = &signature->values[0].stored;
    if (result->kind == LID_VOID && !has_argument &&
        takes_only_outputs(signature)) {
        term->kind = LID_TERM_OUTPUTS;
        term->number = signature->stored.param_count;
        return true;
    }
    if (term->kind == LID_TERM_NUMBER && has_argument &&
        signature->stored.param_count == 2 && lidc_is_integer(result) &&
        result->size == 4 && lidc_is_integer(&signature->values[1].stored) &&
        signature->values[2].stored.kind == LID_POINTER) {
        term->kind = LID_TERM_SETTING;
        return true;
    }
    if (signature->stored.param_count != has_argument ||
        (has_argument && !lidc_is_integer(&signature->values[1].stored))) {
        return lidc_error(&unit->log, term->text.span, has_argument ?
                          "'%s' must take one integer" : "'%s' must take "
                          "nothing, or one integer from [with]",
                          term->text.text);
    }
    if (result->kind == LID_POINTER) {
        term->kind = term->kind == LID_TERM_EACH ? term->kind : LID_TERM_STRING;
        return true;
    }
    term->number = result->size;
    return (term->kind == LID_TERM_NUMBER &&
            result->guest[0].kind == LID_PLACE_GPR &&
            result->guest[1].kind != LID_PLACE_FPR) ||
           lidc_error(&unit->log, term->text.span, "'%s' must give a string%s",
                      term->text.text, term->kind == LID_TERM_EACH ? "" :
                      ", or up to 16 bytes of integers");
}

static bool check_term(LidcUnit *unit, LidcTerm *term, LidcSpan span,
                       const LidcAttributes *attributes)
{
    const char *text = term->text.text;

    switch (term->kind) {
    case LID_TERM_NUMBER:
        return check_call(unit, term, attributes->get[LIDC_WITH]);
    case LID_TERM_EACH:
        return check_call(unit, term, true);
    case LID_TERM_WITH:
        return attributes->get[LIDC_CALL] ||
               lidc_error(&unit->log, span, "[with] needs [call]");
    case LID_TERM_FROM:
        return attributes->get[LIDC_TEXT] ||
               lidc_error(&unit->log, span, "[from] needs [text]");
    case LID_TERM_TEXT:
        return strcspn(text, "*?[\\") ||
               lidc_error(&unit->log, term->text.span,
                          "this pattern must start with plain text");
    case LID_TERM_AFFECTS:
        return unit->library->flags & LID_LIBRARY_STATELESS ?
               signature_of(unit, term->text) != NULL :
               lidc_error(&unit->log, span,
                          "[affects] needs a stateless library");
    case LID_TERM_BRIDGE:
        return (*text != '=' && strchr(strchr(text, '=') ?: "", '*')) ||
               lidc_error(&unit->log, term->text.span, "write \"VARIABLE=*\", "
                          "where * stands for the guest's value");
    default:
        return true;
    }
}

void lidc_declare_trait(LidcUnit *unit, const LidcDeclaration *declaration,
                        const LidcAttributes *attributes)
{
    LidcTrait *trait = lidc_alloc(unit, sizeof(*trait));
    bool has_source = false;

    trait->name = declaration->name;
    LIDC_FOREACH(LidcAttribute, attribute, declaration->attributes) {
        LidcTerm *term = lidc_alloc(unit, sizeof(*term));
        int i = 0;

        while (!lidc_attribute_is(attribute, meanings[i].attribute)) {
            i++;
        }
        *term = (LidcTerm) { NULL, meanings[i].term, attribute->argument,
                             attribute->number };
        has_source |= term->kind <= LID_TERM_NEWEST_VERSION ||
                      term->kind == LID_TERM_FILE_VERSION;
        if (check_term(unit, term, attribute->name.span, attributes)) {
            lidc_append(&trait->terms, term);
        }
    }
    if (!has_source) {
        lidc_error(&unit->log, trait->name.span, "a trait needs [call], "
                   "[each], [text], [exports], [dispatched], "
                   "[newest_version] or [file_version]");
    } else if (unit->library->traits.count == LIDC_MAX_TRAITS) {
        lidc_error(&unit->log, trait->name.span, "a library is limited to %d "
                   "traits", LIDC_MAX_TRAITS);
    } else {
        lidc_append(&unit->library->traits, trait);
    }
}
