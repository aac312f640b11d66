/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double x, y;
} Point;

struct shape {
    Point corners[2];
    union {
        int sides;
        float radius;
    };
    struct shape (*next)(struct shape);
};

struct flags {
    unsigned ready:1;
};

struct padded {
    char tag;
#ifdef FOR_HOST
    long extra;
#endif
};

struct methods {
    void (*move)(Point to);
};

enum colour { RED, GREEN };
typedef int Compare(const void *a, const void *b);

extern int counter;
extern const char *const names[];
extern const Point origin;
extern __thread int per_thread;

bool scalars(char a, unsigned short b, long c, size_t d, enum colour e);
float _Complex conjugate(double _Complex z);
Point middle(struct shape shape);
void arrays(const char *const words[], int matrix[3][3]);
Compare *sort(void *base, Compare compare, Compare **old, void (*any)(void));
int say(const char *format, ...);
int vsay(const char *format, va_list arguments);
int old_name(void) __asm__("new_name");

int no_twin(int op, ...);
int no_prototype();
long double extended(long double x);
void extended_pointer(long double *x);
void list_pointer(va_list *arguments);
void bit_fields(struct flags flags);
void other_layout(struct padded *p);
void other_sign(wchar_t c);
void untyped(const struct methods *methods);
#ifndef FOR_HOST
void one_target(void);
#endif

static inline int not_exported(void)
{
    return 0;
}
