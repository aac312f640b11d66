/*
 * The tokens of LID
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
%option reentrant bison-bridge bison-locations prefix="lidc_yy"
%option extra-type="LidcScanner *" never-interactive nodefault warn
%option noyywrap noinput nounput

%{
#include <errno.h>
#include "lidc/front/unit.h"
#include "parser.h"

typedef struct LidcScanner {
    LidcUnit *unit;
    LidcSpan token;
    LidcSpan last_token;        /* that the parser has seen */
    LidcSpan token_before;
    LidcSpan comment;
    bool has_failed;            /* since the last semicolon */
    unsigned parentheses;
} LidcScanner;

#define YYSTYPE LIDC_YYSTYPE
#define YYLTYPE LIDC_YYLTYPE
#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, \
                                yyscan_t yyscanner)
#define YY_USER_ACTION \
    yyextra->token.start = yyextra->token.end; \
    yyextra->token.end += yyleng;

/* This token makes the parser recover without a message of its own. */
#define FAIL(...) \
    do { \
        if (!yyextra->has_failed) { \
            lidc_error(&yyextra->unit->log, yyextra->token, __VA_ARGS__); \
        } \
        yyextra->has_failed = true; \
        return LIDC_YYerror; \
    } while (0)

static int name_token(LidcScanner *scanner, LidcName *name, int token,
                      const char *text, size_t length)
{
    if (length > LIDC_MAX_NAME_BYTES) {
        lidc_error(&scanner->unit->log, scanner->token,
                   "a name or string is limited to %d bytes",
                   LIDC_MAX_NAME_BYTES);
        return LIDC_YYerror;
    }
    name->text = g_string_chunk_insert_len(scanner->unit->names, text, length);
    name->span = scanner->token;
    return token;
}

#define NAMED(token, skip, trim) \
    name_token(yyextra, &yylval->name, token, yytext + (skip), \
               yyleng - (skip) - (trim))
%}

%x COMMENT

NAME        [A-Za-z_$][A-Za-z0-9_$]*
C_WORD      signed|unsigned|short|long|int|char|double
NO_BREAK    \xc2\xa0
BOM         \xef\xbb\xbf
SPACE       [ \t\n\f\v]|{NO_BREAK}|{BOM}

%%

{SPACE}+            { }
"//".*              { }
"/*"                { yyextra->comment = yyextra->token; BEGIN(COMMENT); }
<COMMENT>"*/"       { BEGIN(INITIAL); }
<COMMENT>[^*]+|"*"  { }
<COMMENT><<EOF>> {
    BEGIN(INITIAL);
    lidc_error(&yyextra->unit->log, yyextra->comment,
               "this comment has no end");
    return LIDC_YYEOF;
}

"callback"          { return NAMED(CALLBACK, 0, 0); }
"include"           { return NAMED(INCLUDE, 0, 0); }
"library"           { return NAMED(LIBRARY, 0, 0); }
"variable"          { return NAMED(VARIABLE, 0, 0); }
"trait"/{SPACE}*\"   { return TRAIT; }
"variant"/{SPACE}*\" { return VARIANT; }
"const"             { return CONST; }
"struct"            { return STRUCT; }
"union"             { return UNION; }
"..."               { return ELLIPSIS; }
"=="                { return EQUALS; }
[\[\]{},*]          { return yytext[0]; }
";" {
    yyextra->parentheses = 0;
    yyextra->has_failed = false;
    return ';';
}
")" {
    yyextra->parentheses -= yyextra->parentheses > 0;
    return ')';
}
"(" {
    if (++yyextra->parentheses > LID_MAX_NESTING) {
        FAIL("parentheses are limited to %d levels", LID_MAX_NESTING);
    }
    return '(';
}

    /* As one name, C's "unsigned int" gets a hint and not a syntax error. */
{C_WORD}(" "{C_WORD}){1,3} |
{NAME}              { return NAMED(NAME, 0, 0); }
"@"[A-Za-z0-9_.+-]+ { return NAMED(VERSION, 1, 0); }
"@@"[A-Za-z0-9_.+-]+ { return NAMED(VERSION, 2, 0); }
\"[^"\n]*\"         { return NAMED(STRING, 1, 1); }
\"[^"\n;]*          { FAIL("this string has no closing quote"); }

-?[0-9][A-Za-z0-9_]* {
    char *end;

    errno = 0;
    yylval->number = g_ascii_strtoll(yytext, &end, 0);
    if (*end || errno) {
        FAIL("this is not a signed 64-bit number");
    }
    return NUMBER;
}

"#".* {
    lidc_error(&yyextra->unit->log, yyextra->token, "LID has no preprocessor; "
               "write 'include \"file\";', and comments as in C");
}
[\xc2-\xf4][\x80-\xbf]{1,3}|. { FAIL("stray '%s'", yytext); }

%%

int lidc_yylex(YYSTYPE *value, YYLTYPE *span, yyscan_t yyscanner)
{
    LidcScanner *scanner = yyget_extra(yyscanner);
    int token = scanner->unit->log.stopped ? LIDC_YYEOF
                                           : scan(value, span, yyscanner);

    scanner->token_before = scanner->last_token;
    /* What is missing at the end belongs after the last token. */
    if (token == LIDC_YYEOF) {
        scanner->last_token.start = scanner->last_token.end;
    } else {
        scanner->last_token = scanner->token;
    }
    *span = scanner->last_token;
    return token;
}

LidcSpan lidc_token_before(yyscan_t yyscanner)
{
    return yyget_extra(yyscanner)->token_before;
}

void lidc_parse(LidcUnit *unit, const LidcSource *source)
{
    LidcScanner scanner = {
        .unit = unit,
        .token.source = source,
        .last_token.source = source,
    };
    yyscan_t yyscanner;

    if (yylex_init_extra(&scanner, &yyscanner)) {
        g_error("out of memory");
    }
    yy_scan_bytes(source->text->str, source->text->len, yyscanner);
    lidc_yyparse(yyscanner, unit);
    yylex_destroy(yyscanner);
}
