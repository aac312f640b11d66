/*
 * Which attributes exist, and where each may stand
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_FRONT_ATTRIBUTES_H
#define LIDC_FRONT_ATTRIBUTES_H

#include "lidc/front/syntax.h"

typedef enum LidcAttributeId {
    LIDC_STATEFUL,
    LIDC_STATELESS,
    LIDC_OPT_IN,
    LIDC_OWN_THREADS,
    LIDC_GROUP,
    LIDC_PACKAGE,
    LIDC_VERSION,
    LIDC_OVERRIDE,
    LIDC_GUEST,
    LIDC_UNSUPPORTED,
    LIDC_VETO,
    LIDC_MIRROR,
    LIDC_LEAF,
    LIDC_PURE,
    LIDC_EXACT,
    LIDC_EXP_TIES,
    LIDC_GUEST_ON_ARM,
    LIDC_VIA,
    LIDC_WHEN,
    LIDC_REVIEW,
    LIDC_REVIEWED,
    LIDC_STRING,
    LIDC_PATH,
    LIDC_FD,
    LIDC_RANGE,
    LIDC_PRINTF,
    LIDC_OUT,
    LIDC_SHADOW,
    LIDC_IN_PLACE,
    LIDC_CALL,
    LIDC_EACH,
    LIDC_TEXT,
    LIDC_EXPORTS,
    LIDC_DISPATCHED,
    LIDC_NEWEST_VERSION,
    LIDC_FILE_VERSION,
    LIDC_WITH,
    LIDC_FROM,
    LIDC_WORDS,
    LIDC_QUOTED,
    LIDC_ONLY,
    LIDC_IGNORE,
    LIDC_AT_LEAST,
    LIDC_AFFECTS,
    LIDC_BRIDGE,
    LIDC_MODULES,
    LIDC_PREFIX,
    LIDC_SUFFIX,
    LIDC_ILP64,
    LIDC_ATTRIBUTE_COUNT,
} LidcAttributeId;

typedef enum LidcSite {
    LIDC_ON_LIBRARY,
    LIDC_ON_FUNCTION,
    LIDC_ON_CASE,
    LIDC_ON_NAMES,
    LIDC_ON_VARIABLE,
    LIDC_ON_CALLBACK,
    LIDC_ON_PARAMETER,
    LIDC_ON_STRUCT,
    LIDC_ON_FIELD,
    LIDC_ON_INCLUDE,
    LIDC_ON_TRAIT,
    LIDC_ON_VARIANT,
} LidcSite;

typedef struct LidcAttributes {
    const LidcAttribute *get[LIDC_ATTRIBUTE_COUNT];
} LidcAttributes;

/* Reports and leaves out those that are unknown, misplaced or in conflict. */
LidcAttributes lidc_check_attributes(LidcLog *log, LidcList list,
                                     LidcSite site);

bool lidc_attribute_is(const LidcAttribute *attribute, LidcAttributeId id);

#endif
