/*
 * libxml2 2.9
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libxml2.so.2" [stateful, package("libxml2")];

/* Programs reach its settings through functions, so each side keeps its own variables for them. */
include "generated/debian-12/xml2.lid";

trait "version" [text("2[01][0-9][0-9][0-9]")];
trait "features" [call(xmlHasFeature), with(1), with(2), with(3), with(4), with(5), with(6),
                  with(7), with(8), with(9), with(10), with(11), with(12), with(13), with(14),
                  with(15), with(16), with(17), with(18), with(19), with(20), with(21), with(22),
                  with(23), with(24), with(25), with(26), with(27), with(28), with(29), with(30),
                  with(31), with(32), with(33)];

[override, mirror] variable xmlMemGet_arg1 xmlFree;
[override, mirror] variable xmlMemGet_arg2 xmlMalloc;
[override, mirror] variable xmlMemGet_arg2 xmlMallocAtomic;
[override, mirror] variable xmlMemGet_arg3 xmlRealloc;
[override, mirror] variable xmlMemGet_arg4 xmlMemStrdup;
[guest] xmlGcMemGet, xmlMemGet;

[pure] xmlStrEqual, xmlStrcmp, xmlStrlen, xmlStrncmp, xmlXPathIsInf, xmlXPathIsNaN;

[override] void xmlGenericErrorDefaultFunc(void *context, [printf] const si8 *format, ...);
[override] void xmlParserError(void *context, [printf] const si8 *format, ...);
[override] void xmlParserValidityError(void *context, [printf] const si8 *format, ...);
[override] void xmlParserValidityWarning(void *context, [printf] const si8 *format, ...);
[override] void xmlParserWarning(void *context, [printf] const si8 *format, ...);

/* The handlers for what a document has many of. The rest cost a fault each. */
struct sax_handler {
    void *declarations[14];
    void (*start_element)(void *user, const ui8 *name, const ui8 **attributes);
    void (*end_element)(void *user, const ui8 *name);
    void (*reference)(void *user, const ui8 *name);
    void (*characters)(void *user, const ui8 *text, si32 length);
    void (*whitespace)(void *user, const ui8 *text, si32 length);
    void (*instruction)(void *user, const ui8 *target, const ui8 *data);
    void (*comment)(void *user, const ui8 *text);
    void *errors_and_parameter_entity[4];
    void (*cdata)(void *user, const ui8 *text, si32 length);
    void *external_subset;
    ui32 initialized;
    void *private;
    void (*start_element_ns)(void *user, const ui8 *name, const ui8 *prefix, const ui8 *uri,
                             si32 namespace_count, const ui8 **namespaces, si32 attribute_count,
                             si32 defaulted, const ui8 **attributes);
    void (*end_element_ns)(void *user, const ui8 *name, const ui8 *prefix, const ui8 *uri);
    void *structured_error;
};
[override] void *htmlCreatePushParserCtxt([shadow] struct sax_handler *sax, void *user,
                                          const si8 *chunk, si32 size, const si8 *name,
                                          si32 encoding);
[override] void *xmlCreateIOParserCtxt([shadow] struct sax_handler *sax, void *user,
                                       si32 (*read)(void *, si8 *, si32), si32 (*close)(void *),
                                       void *stream, si32 encoding);
[override] void *xmlCreatePushParserCtxt([shadow] struct sax_handler *sax, void *user,
                                         const si8 *chunk, si32 size, const si8 *name);
[override] si32 xmlSAXUserParseFile([shadow] struct sax_handler *sax, void *user, const si8 *name);
[override] si32 xmlSAXUserParseMemory([shadow] struct sax_handler *sax, void *user,
                                      const si8 *buffer, si32 size);
