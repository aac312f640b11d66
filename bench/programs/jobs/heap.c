/*
 * An event queue on a binary heap.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "job.h"

#define PENDING 4000
#define EVENTS 20000

typedef struct Event {
    uint64_t time;
    uint32_t id;
} Event;

typedef struct Heap {
    size_t count;
    Event events[PENDING];
} Heap;

void heap_push(Heap *heap, Event event)
{
    size_t at = heap->count++;

    while (at && heap->events[(at - 1) / 2].time > event.time) {
        heap->events[at] = heap->events[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    heap->events[at] = event;
}

Event heap_pop(Heap *heap)
{
    Event first = heap->events[0], last = heap->events[--heap->count];
    size_t at = 0, child;

    while ((child = 2 * at + 1) < heap->count) {
        if (child + 1 < heap->count &&
            heap->events[child + 1].time < heap->events[child].time) {
            child++;
        }
        if (last.time <= heap->events[child].time) {
            break;
        }
        heap->events[at] = heap->events[child];
        at = child;
    }
    heap->events[at] = last;
    return first;
}

uint64_t run_job(uint64_t seed)
{
    static Heap heap;
    uint64_t answer = 0;

    heap.count = 0;
    for (uint32_t id = 0; id < PENDING; id++) {
        heap_push(&heap, (Event) { next_random(&seed), id });
    }
    for (int i = 0; i < EVENTS; i++) {
        Event event = heap_pop(&heap);

        answer = answer * 3 + event.id;
        event.time += next_random(&seed);
        heap_push(&heap, event);
    }
    return answer;
}
