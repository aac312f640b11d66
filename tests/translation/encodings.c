/*
 * Sweeps the opcode space. Usage: encodings skip|run STEP
 *
 * "skip" puts every STEPth encoding after a branch that is always taken. "run"
 * runs those of the vector instructions, and prints the ones that are defined.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 65536      /* a whole page on any host */
#define SLOT 32
#define MAX_ENCODINGS 200000
#define RET 0xc3
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Encoding {
    uint8_t bytes[12];
    uint8_t size;
    bool is_vector;
} Encoding;

static Encoding encodings[MAX_ENCODINGS];
static int count, step;
static sigjmp_buf escape;
static const Encoding *current;     /* static, to survive longjmp */

static void print_encoding(FILE *to, const Encoding *encoding)
{
    for (int i = 0; i < encoding->size; i++) {
        fprintf(to, "%02x", encoding->bytes[i]);
    }
    fputc('\n', to);
}

/* Whether ModRM's reg field is a part of the opcode. */
static bool is_group(int map, int opcode)
{
    static const char *const groups[] = {
        "\x80\x81\x82\x83\x8c\x8e\x8f\xc0\xc1\xc6\xc7\xd0\xd1\xd2\xd3\xd8\xd9"
        "\xda\xdb\xdc\xdd\xde\xdf\xf6\xf7\xfe\xff",
        "\x01\x0d\x18\x1a\x1b\x20\x21\x22\x23\x71\x72\x73\x78\xae\xba\xc7",
        "\xf3", "",
    };

    return opcode ? !!strchr(groups[map], opcode) : map == 1;
}

static bool is_vector(int map, int opcode)
{
    return map > 1 || (map == 1 && ((opcode >= 0x10 && opcode < 0x18) ||
                                    (opcode >= 0x28 && opcode < 0x30) ||
                                    (opcode >= 0x50 && opcode < 0x80) ||
                                    (opcode >= 0xc2 && opcode < 0xc7) ||
                                    opcode >= 0xd0));
}

/* Vector instructions write only RAX, RCX and RDX, and address (%rsi). */
static void add_forms(Encoding head, int map, int opcode)
{
    bool group = is_group(map, opcode);
    bool uses_rm = map ? opcode == 0x01 : opcode >= 0xd8 && opcode <= 0xdf;
    static int seen;

    head.bytes[head.size++] = opcode;
    head.is_vector |= is_vector(map, opcode);
    for (int reg = group ? 0 : 1; reg < (group ? 8 : 2); reg++) {
        for (int form = 0; form < (group && uses_rm ? 9 : 2); form++) {
            Encoding encoding = head;

            if (form) {
                encoding.bytes[encoding.size++] = 0xc0 | reg << 3 |
                                                  (form + 1) % 8;
            } else {
                encoding.bytes[encoding.size++] = reg << 3 | 4;
                encoding.bytes[encoding.size++] = 0x26;
            }
            if (seen++ % step == 0) {
                encodings[count++] = encoding;
            }
        }
    }
}

static void list_encodings(void)
{
    static const char *const escapes[] = { "", "\x0f", "\x0f\x38", "\x0f\x3a" };
    static const char *const prefixes[] = {
        "", "\x66", "\xf2", "\xf3", "\xf0", "\x67", "\x48", "\x66\x48",
        "\xf2\x48", "\xf3\x48", "\x66\xf2", "\x66\xf3", "\xf0\x66", "\x45",
    };

    for (int code = 0; code < 4 * 256; code++) {
        int map = code >> 8, opcode = code & 0xff;

        for (int i = 0; i < ARRAY_SIZE(prefixes); i++) {
            Encoding head = { };

            head.size = sprintf((char *)head.bytes, "%s%s", prefixes[i],
                                escapes[map]);
            add_forms(head, map, opcode);
        }
        /* VEX, with each pp, L and W, and with vvvv unused or 2. */
        for (int i = 0; map && i < 32; i++) {
            int last = (i & 7) | (i & 8 ? 0x80 : 0) | (i & 16 ? 0x68 : 0x78);

            add_forms((Encoding) { { 0xc4, 0xe0 | map, last }, 3, true },
                      map, opcode);
        }
    }
}

static void on_signal(int signal)
{
    siglongjmp(escape, signal);
}

/* Whatever follows an encoding, as an immediate or not, is a RET. */
static uint8_t *assemble(const char *before, int length)
{
    uint8_t *code = mmap(NULL, count * SLOT, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memset(code, RET, count * SLOT);
    for (int i = 0; i < count; i++) {
        memcpy(code + i * SLOT, before, length);
        memcpy(code + i * SLOT + length, encodings[i].bytes, encodings[i].size);
    }
    mprotect(code, count * SLOT, PROT_READ | PROT_EXEC);
    return code;
}

/* Decoding on would reach a page that cannot be read. */
static void skip_at_page_end(bool past_end_of_file)
{
    int fd = memfd_create("code", 0);
    uint8_t *page;

    for (int left = 0; left < 20; left++) {
        /* ret; entry: xor %eax, %eax; jz ret; then only prefixes */
        uint8_t bytes[32] = { RET, 0x31, 0xc0, 0x74, 0xfb };

        memset(bytes + 5, 0x66, left);
        if (pwrite(fd, bytes, 5 + left, PAGE - 5 - left) < 0) {
            abort();
        }
        page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
        if (!past_end_of_file) {
            mprotect(page + PAGE, PAGE, PROT_NONE);
        }
        ((void (*)(void))page + PAGE - 4 - left)();
    }
}

static void skip_all(void)
{
    uint8_t *code = assemble("\x31\xc0\x74\x1b", 4);   /* to the slot's end */

    for (int i = 0; i < count; i++) {
        ((void (*)(void))code + i * SLOT)();
    }
    skip_at_page_end(false);
    skip_at_page_end(true);
    printf("skipped %d\n", count);
}

static void run_all(void)
{
    static uint8_t memory[256] __attribute__((aligned(64)));
    struct sigaction action = {
        .sa_handler = on_signal, .sa_flags = SA_NODEFER,
    };
    uint8_t *code = assemble("", 0);

    sigaction(SIGILL, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    for (current = encodings; current < encodings + count; current++) {
        if (!current->is_vector) {
            continue;
        }
        switch (sigsetjmp(escape, 0)) {
        case 0:
            ((void (*)(void *, void *))code + (current - encodings) * SLOT)(
                memory, memory);
            /* fall through */
        default:
            print_encoding(stdout, current);
            break;
        case SIGILL:
            break;
        }
    }
}

int main(int argc, char **argv)
{
    step = atoi(argv[2]);
    list_encodings();
    if (!strcmp(argv[1], "skip")) {
        skip_all();
    } else {
        run_all();
    }
    return 0;
}
