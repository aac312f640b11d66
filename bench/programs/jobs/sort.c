/*
 * Quicksort of integers, and merge sort of records by a comparison function.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "job.h"

#define NUMBERS 20000
#define RECORDS 4000

typedef struct Record {
    int key;
    int serial;
} Record;

typedef int Compare(const Record *a, const Record *b);

static void insertion_sort(int *a, int count)
{
    for (int i = 1; i < count; i++) {
        int value = a[i], j = i;

        for (; j > 0 && a[j - 1] > value; j--) {
            a[j] = a[j - 1];
        }
        a[j] = value;
    }
}

static void quicksort(int *a, int count)
{
    while (count > 12) {
        int pivot = a[count / 2], i = 0, j = count - 1;

        while (i <= j) {
            while (a[i] < pivot) {
                i++;
            }
            while (a[j] > pivot) {
                j--;
            }
            if (i <= j) {
                int swapped = a[i];

                a[i++] = a[j];
                a[j--] = swapped;
            }
        }
        quicksort(a, j + 1);
        a += i;
        count -= i;
    }
    insertion_sort(a, count);
}

void merge_sort(Record *a, Record *spare, size_t count, Compare *compare)
{
    size_t half = count / 2, i = 0, j = half, out = 0;

    if (count < 2) {
        return;
    }
    merge_sort(a, spare, half, compare);
    merge_sort(a + half, spare, count - half, compare);
    while (i < half && j < count) {
        spare[out++] = compare(&a[j], &a[i]) < 0 ? a[j++] : a[i++];
    }
    while (i < half) {
        spare[out++] = a[i++];
    }
    memcpy(a, spare, out * sizeof(*a));
}

static int by_key(const Record *a, const Record *b)
{
    return (a->key > b->key) - (a->key < b->key);
}

uint64_t run_job(uint64_t seed)
{
    static int numbers[NUMBERS];
    static Record records[RECORDS], spare[RECORDS];
    uint64_t answer = 0;

    for (int i = 0; i < NUMBERS; i++) {
        numbers[i] = next_random(&seed);
    }
    for (int i = 0; i < RECORDS; i++) {
        records[i] = (Record) { numbers[i] % 1000, i };
    }
    quicksort(numbers, NUMBERS);
    merge_sort(records, spare, RECORDS, by_key);
    for (int i = 0; i < NUMBERS; i++) {
        answer = answer * 3 + numbers[i] + records[i % RECORDS].serial;
    }
    return answer;
}
