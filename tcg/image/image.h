/*
 * An image: the host code for one segment of guest code, as a file
 *
 * The file is used in place, so its integers are in the host's byte order.
 * A guest offset counts from the segment's first page, and a host offset
 * from the start of the file.  docs/cache.md describes the format.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_IMAGE_H
#define TCG_IMAGE_IMAGE_H

#include "tcg/image/digest.h"
#include "tcg/image/error.h"

#define TBC_MAGIC           "QLID-TBC"
#define TBC_VERSION         1
#define TBC_GUEST_PAGE      4096
#define TBC_CODE_START      512
#define TBC_SECTION_ALIGN   16
/* An AArch64 branch reaches 128 MiB. */
#define TBC_MAX_CODE_SIZE   (120u << 20)
#define TBC_MAX_FILE_SIZE   (256u << 20)
#define TBC_MAX_GUEST_SIZE  (1u << 30)
#define TBC_MAX_BLOCKS      (2u << 20)
#define TBC_MAX_LINKS       (4u << 20)

typedef enum TbcSectionId {
    TBC_CODE,       /* each block's code and unwind data, at TBC_CODE_START */
    TBC_BLOCKS,     /* TbcBlock, by rising host offset */
    TBC_SLOTS,      /* uint32_t hash table: 0, or an index in BLOCKS plus 1 */
    TBC_LINKS,      /* TbcLink */
    TBC_PAGES,      /* a bit for each guest page that the code was made from */
    TBC_SECTIONS
} TbcSectionId;

typedef struct TbcSection {
    uint32_t offset, size;
} TbcSection;

typedef struct TbcHeader {
    char magic[8];
    TbcDigest checksum;     /* of the rest of the file */
    uint32_t version;
    uint32_t file_size;
    TbcDigest key;
    TbcDigest guest_digest; /* of the pages in TBC_PAGES */
    int64_t written;        /* seconds since 1970 */
    uint64_t guest_address; /* the only one at which the code is right */
    uint64_t guest_size;
    TbcSection sections[TBC_SECTIONS];
    char object[384];       /* the guest file's path, only for display */
} TbcHeader;

G_STATIC_ASSERT(sizeof(TbcHeader) == TBC_CODE_START);

typedef struct TbcBlock {
    uint32_t guest;
    uint32_t host;
    uint32_t code_size;     /* the unwind data follows */
    uint16_t guest_size;
    uint16_t insn_count;
} TbcBlock;

/* A direct jump whose target is not in the image yet. */
typedef struct TbcLink {
    uint32_t jump;          /* host offset */
    uint32_t target;        /* guest offset */
} TbcLink;

/* An image is its header, followed in memory by the rest of the file. */
typedef TbcHeader TbcImage;

/* Checks only the header, of a file that has @size bytes in all. */
bool tbc_header_check(const TbcHeader *header, size_t size, TbcError *error);

/*
 * Checks the header and the checksum.  The functions below then stay inside
 * the file, whatever its tables hold.
 */
const TbcImage *tbc_image_parse(const void *data, size_t size, TbcError *error);

/* Checks every table entry too. */
bool tbc_image_check_tables(const TbcImage *image, TbcError *error);

TbcDigest tbc_image_checksum(const TbcImage *image);

/* Digests the pages that @image was made from, of the segment at @guest. */
TbcDigest tbc_image_digest_guest(const TbcImage *image, const uint8_t *guest);

static inline bool tbc_image_was_made_from(const TbcImage *image,
                                           const uint8_t *guest)
{
    return tbc_digest_equal(image->guest_digest,
                            tbc_image_digest_guest(image, guest));
}

const TbcBlock *tbc_image_find(const TbcImage *image, uint32_t guest);
const TbcBlock *tbc_image_find_host(const TbcImage *image, uint32_t host);

static inline const void *tbc_section(const TbcImage *image, TbcSectionId id)
{
    return (const uint8_t *)image + image->sections[id].offset;
}

static inline uint32_t tbc_block_count(const TbcHeader *header)
{
    return header->sections[TBC_BLOCKS].size / sizeof(TbcBlock);
}

static inline uint32_t tbc_page_bitmap_size(uint32_t guest_size)
{
    return (guest_size / TBC_GUEST_PAGE + 7) / 8;
}

/* Where linear probing starts. */
static inline uint32_t tbc_first_slot(uint32_t guest, uint32_t slot_count)
{
    return (uint64_t)(guest * 0x9e3779b1u) * slot_count >> 32;
}

#endif
