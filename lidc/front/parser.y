/*
 * The grammar of LID. Its actions only build the tree.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
%require "3.6"
%define api.prefix {lidc_yy}
%define api.pure full
%define api.location.type {LidcSpan}
%define parse.error detailed
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {LidcUnit *unit}
%expect 0

%code requires {
#include "lidc/front/unit.h"
}

%code provides {
int lidc_yylex(LIDC_YYSTYPE *value, LIDC_YYLTYPE *span, void *scanner);
LidcSpan lidc_token_before(void *scanner);
}

%code {
#include <string.h>

#define YYLLOC_DEFAULT(span, parts, count) \
    do { \
        (span) = YYRHSLOC(parts, (count) ? 1 : 0); \
        (span).end = YYRHSLOC(parts, count).end; \
    } while (0)

#define NEW(type, ...) \
    ((type *)memcpy(lidc_alloc(unit, sizeof(type)), &(type) { __VA_ARGS__ }, \
                    sizeof(type)))

static const LidcList empty;

static void lidc_yyerror(LidcSpan *span, void *scanner, LidcUnit *unit,
                         const char *message)
{
    const char *detail = strstr(message, ", ");
    LidcSpan before = lidc_token_before(scanner);

    if (strstr(message, "expecting ';'") &&
        memchr(span->source->text->str + before.end, '\n',
               span->start - before.end)) {
        before.start = before.end;
        lidc_error(&unit->log, before, "missing ';' at the end of this line");
    } else {
        lidc_error(&unit->log, *span, "%s", detail ? detail + 2 : message);
    }
}

static LidcList with(LidcList list, void *node)
{
    lidc_append(&list, node);
    return list;
}

static LidcList joined(LidcList front, LidcList back)
{
    if (!back.count) {
        return front;
    }
    lidc_append(&front, back.first);
    return (LidcList) { front.first, back.last, front.count - 1 + back.count };
}

static LidcItem *typed(LidcItem *item, LidcSpec spec, LidcPointers pointers)
{
    item->spec = spec;
    item->pointers = pointers;
    return item;
}

static LidcItem *named(LidcItem *item, LidcName name, const char *version)
{
    item->name = name;
    item->version = version;
    return item;
}

static LidcDeclaration declaration(LidcDeclarationKind kind, LidcItem *item)
{
    return (LidcDeclaration) { .kind = kind, .items = with(empty, item) };
}
}

%union {
    LidcName name;
    int64_t number;
    bool flag;
    LidcList list;
    LidcAttribute *attribute;
    LidcSpec spec;
    LidcPointers pointers;
    LidcItem *item;
    LidcDeclaration declaration;
}

%token <name> NAME "name" STRING "string" VERSION "symbol version"
%token <name> CALLBACK "'callback'" INCLUDE "'include'"
%token <name> LIBRARY "'library'" VARIABLE "'variable'"
%token <number> NUMBER "number"
%token CONST "'const'" STRUCT "'struct'" UNION "'union'"
%token TRAIT "'trait'" VARIANT "'variant'"
%token ELLIPSIS "'...'" EQUALS "'=='"

%type <name> name optional_name version
%type <flag> const tag
%type <list> attributes some_attributes attribute_list names
%type <list> fields field_group parameter_list
%type <attribute> attribute argument
%type <spec> type base_type
%type <pointers> pointers
%type <item> prototype parameters parameter declarator dimensions symbol
%type <declaration> declaration

/* "struct x" is a tag, and not a bare struct called x. */
%precedence BARE
%precedence NAME '('

%%

file
    : %empty
    | file ';'
    | file declaration ';' { lidc_declare(unit, &$2); }
    | file some_attributes declaration ';' {
        $3.attributes = joined($2, $3.attributes);
        lidc_declare(unit, &$3);
    }
    | file some_attributes names ';' {
        lidc_declare(unit, &(LidcDeclaration) {
            .kind = LIDC_DECLARE_ANNOTATION, .attributes = $2, .items = $3 });
    }
    | file error ';' { yyerrok; }
    ;

declaration
    : LIBRARY STRING attributes {
        $$ = (LidcDeclaration) { LIDC_DECLARE_LIBRARY, $3, $2 };
    }
    | TRAIT STRING attributes {
        $$ = (LidcDeclaration) { LIDC_DECLARE_TRAIT, $3, $2 };
    }
    | VARIANT STRING attributes {
        $$ = (LidcDeclaration) { LIDC_DECLARE_VARIANT, $3, $2 };
    }
    | INCLUDE STRING {
        $$ = (LidcDeclaration) { LIDC_DECLARE_INCLUDE, empty, $2 };
    }
    | tag NAME '{' fields '}' {
        $$ = (LidcDeclaration) { $1 ? LIDC_DECLARE_UNION : LIDC_DECLARE_STRUCT,
                                 empty, $2, $4 };
    }
    | CALLBACK prototype { $$ = declaration(LIDC_DECLARE_CALLBACK, $2); }
    | prototype { $$ = declaration(LIDC_DECLARE_FUNCTION, $1); }
    | VARIABLE type pointers name version dimensions {
        $$ = declaration(LIDC_DECLARE_VARIABLE,
                         typed(named($6, $4, $5.text), $2, $3));
    }
    ;

prototype
    : type pointers name version '(' parameters ')' {
        $$ = typed(named($6, $3, $4.text), $1, $2);
    }
    ;

parameters
    : %empty { $$ = NEW(LidcItem, .is_function = true); }
    | ELLIPSIS { $$ = NEW(LidcItem, .is_function = true, .is_variadic = true); }
    | parameter_list { $$ = NEW(LidcItem, .is_function = true, .params = $1); }
    | parameter_list ',' ELLIPSIS {
        $$ = NEW(LidcItem, .is_function = true, .is_variadic = true,
                 .params = $1);
    }
    ;

parameter_list
    : parameter { $$ = with(empty, $1); }
    | parameter_list ',' parameter { $$ = with($1, $3); }
    ;

parameter
    : attributes type declarator {
        $$ = typed($3, $2, $3->pointers);
        $$->attributes = $1;
    }
    ;

declarator
    : pointers optional_name dimensions {
        $$ = named($3, $2, NULL);
        $$->pointers = $1;
    }
    | pointers '(' '*' optional_name ')' '(' parameters ')' {
        $$ = named($7, $4, NULL);
        $$->pointers = $1;
    }
    ;

dimensions
    : %empty { $$ = NEW(LidcItem, .elements = 1); }
    | dimensions '[' ']' {
        $$->is_array = true;
        $$->elements = 0;
    }
    | dimensions '[' NUMBER ']' {
        $$->is_array = true;
        $$->elements = MIN($$->elements * CLAMP($3, 0, INT32_MAX), INT32_MAX);
    }
    ;

fields
    : %empty { $$ = empty; }
    | fields field_group ';' { $$ = joined($1, $2); }
    | fields error ';' { yyerrok; }
    ;

field_group
    : parameter { $$ = with(empty, $1); }
    | field_group ',' declarator {
        $$ = with($1, typed($3, ((LidcItem *)$1.first)->spec, $3->pointers));
    }
    ;

type
    : base_type const {
        $$.is_const = $2;
        $$.span = @1;
    }
    | CONST base_type const {
        $$ = $2;
        $$.is_const = true;
        $$.span = @2;
    }
    ;

base_type
    : NAME { $$ = (LidcSpec) { LIDC_SPEC_NAME, $1.text }; }
    | tag NAME { $$ = (LidcSpec) { LIDC_SPEC_TAG, $2.text }; }
    | tag %prec BARE { $$ = (LidcSpec) { LIDC_SPEC_TAG }; }
    | tag '(' NUMBER ')' { $$ = (LidcSpec) { LIDC_SPEC_SIZED, .size = $3 }; }
    ;

tag
    : STRUCT { $$ = false; }
    | UNION { $$ = true; }
    ;

pointers
    : %empty { $$ = (LidcPointers) { 0 }; }
    | pointers '*' const {
        $$ = (LidcPointers) { $1.count + 1, $3, $1.is_const };
    }
    ;

const
    : %empty { $$ = false; }
    | CONST { $$ = true; }
    ;

names
    : symbol { $$ = with(empty, $1); }
    | names ',' symbol { $$ = with($1, $3); }
    ;

symbol
    : NAME version { $$ = NEW(LidcItem, .name = $1, .version = $2.text); }
    ;

/* C headers use our keywords as names. */
name: NAME | CALLBACK | INCLUDE | LIBRARY | VARIABLE;

optional_name
    : %empty { $$ = (LidcName) { NULL, @$ }; }
    | name
    ;

version
    : %empty { $$ = (LidcName) { 0 }; }
    | VERSION
    ;

attributes
    : %empty { $$ = empty; }
    | some_attributes
    ;

some_attributes
    : '[' attribute_list ']' { $$ = $2; }
    | some_attributes '[' attribute_list ']' { $$ = joined($1, $3); }
    ;

attribute_list
    : attribute { $$ = with(empty, $1); }
    | attribute_list ',' attribute { $$ = with($1, $3); }
    ;

attribute
    : NAME { $$ = NEW(LidcAttribute, .name = $1); }
    | NAME '(' argument ')' {
        $$ = $3;
        $$->name = $1;
    }
    ;

argument
    : name {
        $$ = NEW(LidcAttribute, .kind = LIDC_ARGUMENT_NAME, .argument = $1);
    }
    | STRING {
        $$ = NEW(LidcAttribute, .kind = LIDC_ARGUMENT_STRING, .argument = $1);
    }
    | NUMBER {
        $$ = NEW(LidcAttribute, .kind = LIDC_ARGUMENT_NUMBER, .number = $1);
    }
    | name EQUALS NUMBER {
        $$ = NEW(LidcAttribute, .kind = LIDC_ARGUMENT_COMPARISON,
                 .argument = $1, .number = $3);
    }
    ;
