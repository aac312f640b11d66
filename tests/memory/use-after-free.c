/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <stdlib.h>

int main(void)
{
    int *number = malloc(sizeof(*number));

    free(number);
    return *number;
}
