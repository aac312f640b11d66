/*
 * Expat
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libexpat.so.1" [stateful, package("libexpat1")];

include "generated/debian-12/expat.lid";
include "generated/debian-13/expat.lid";

[guest] XML_ExpatVersion, XML_ExpatVersionInfo;
/* Releases change the limits on entities, and when handlers are called. */
trait "version" [call(XML_ExpatVersion)];
/* Distributions add these to old versions. */
trait "defences" [exports(XML_SetBillionLaughsAttackProtectionActivationThreshold),
                  exports(XML_SetReparseDeferralEnabled),
                  exports(XML_SetAllocTrackerActivationThreshold)];

[pure] XML_GetErrorCode, XML_GetSpecifiedAttributeCount, XML_SetUserData;

/* Python gives it an allocator. */
struct memory_suite {
    void *(*malloc)(uword size);
    void *(*realloc)(void *p, uword size);
    void (*free)(void *p);
};
[override] void *XML_ParserCreate_MM(const si8 *encoding, [shadow] const struct memory_suite *suite,
                                     const si8 *separator);
