/*
 * A compiled LID that passes verification is safe to use unchecked
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lidc/commands.h"
#include "tests/fuzz/fuzz.h"

/* What the runtime does: scatter each value over registers and the stack. */
static void use_stub(const LidFile *file, const LidStub *stub)
{
    for (int i = 0; i <= stub->param_count; i++) {
        const LidValue *value = lid_result(file, stub) + i;
        const LidPlace *place = value->guest;

        if (place->kind == LID_PLACE_STACK) {
            g_assert_true(place->index * 8 + value->size <= stub->stack_size);
        } else if (place->kind != LID_PLACE_MEMORY) {
            g_assert_true(value->size <= 16);
        }
        for (int j = 0; j < 2; j++) {
            if (place[j].kind == LID_PLACE_GPR) {
                g_assert_true(place[j].index < (i ? LID_GUEST_GPRS : 2));
            } else if (place[j].kind == LID_PLACE_FPR) {
                g_assert_true(place[j].index < (i ? LID_GUEST_FPRS : 2));
            }
        }
        if (value->flags & LID_VALUE_RANGE) {
            g_assert_true(value->ref < stub->param_count);
        }
        if (lid_has_shadow(value)) {
            const LidShadow *shadow = &file->shadows[value->ref];

            for (uint32_t j = 0; j < shadow->slot_count; j++) {
                const LidSlot *slot = &file->slots[shadow->first_slot + j];

                g_assert_true(slot->offset + 8ull <= shadow->size);
                if (slot->stub & LID_SLOT_SHADOW) {
                    g_assert_true(value->kind == LID_IN_PLACE);
                    g_assert_true(slot->stub - LID_SLOT_SHADOW <
                                  lid_file_count(file, LID_TABLE_SHADOWS));
                } else {
                    g_assert_true(slot->stub < stub - file->stubs);
                }
            }
        }
    }
}

static void use_file(const LidFile *file)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *all = NULL;

    lidc_dump(file, &all, out);
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_STUBS); i++) {
        use_stub(file, &file->stubs[i]);
    }
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_SYMBOLS) &&
                         lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        lid_file_find(file, file->libraries,
                      lid_string(file, file->symbols[i].name), "V1");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    LidHeader *header = g_memdup2(data, size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(header, size);
    g_autoptr(LidFile) file = NULL;

    /* Otherwise nearly every input would stop at these. */
    if (size >= sizeof(*header)) {
        header->size = size;
        header->checksum = lid_checksum(header, size);
    }
    file = lid_file_new("a.lidc", bytes, NULL);
    if (!file) {
        return 0;
    }
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
        touch_string(lid_string(file, file->libraries[i].soname));
        touch_string(lid_string(file, file->libraries[i].group));
        touch_string(lid_string(file, file->libraries[i].package));
    }
    if (lid_file_verify(file, NULL)) {
        use_file(file);
    }
    return 0;
}
