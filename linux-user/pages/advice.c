/*
 * madvise, msync and mincore, on a host with larger pages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "linux-user/memory/probe.h"
#include "linux-user/pages/host-pages.h"
#include "linux-user/pages/large-pages.h"

static int fail(int error)
{
    errno = error;
    return -1;
}

/* Resets part of a host page, and leaves each guest page its protection. */
static bool discard_in_page(const Span *run, vaddr host_page, Backing backing)
{
    Span part = {
        MAX(run->start, host_page), MIN(run->end, host_page + HOST_PAGE)
    };
    int prot = 0;

    for (vaddr at = part.start; at < part.end; at += TARGET_PAGE_SIZE) {
        prot |= guest_page_prot(at);
    }
    return span_fill_page(&part, host_page, prot,
                          backing_advanced(backing, part.start - run->start));
}

static bool discard_run(vaddr start, vaddr end, Backing backing)
{
    Span run = span_of(start, end);
    bool ok = true;

    if (backing.kind == BACKING_COPY) {
        for (vaddr page = run.own_start; ok && page < run.own_end;
             page += HOST_PAGE) {
            ok = discard_in_page(&run, page, backing);
        }
    } else if (span_own_size(&run)) {
        ok = !madvise(g2h_untagged(run.own_start), span_own_size(&run),
                      MADV_DONTNEED);
    }
    if (backing.kind != BACKING_SHARED && backing.kind != BACKING_RESERVED) {
        for (int i = 0; ok && i < run.mixed_count; i++) {
            ok = discard_in_page(&run, run.mixed[i], backing);
        }
    }
    return ok;
}

/* Linux skips holes, and reports them at the end. */
static int discard(vaddr start, vaddr end)
{
    int error = 0;

    for (vaddr stop; start < end; start = stop) {
        Backing backing;

        stop = end;
        backing = backing_at(start, &stop);
        if (!page_check_range(start, stop - start, PAGE_VALID)) {
            stop = start + TARGET_PAGE_SIZE;
            error = ENOMEM;
        }
        if (page_get_flags(start) && !discard_run(start, stop, backing)) {
            return -1;
        }
    }
    return error ? fail(error) : 0;
}

static void zero_within_file(vaddr start, vaddr end)
{
    for (vaddr at = start; at < end; at += TARGET_PAGE_SIZE) {
        if (kernel_can_access((uintptr_t)g2h_untagged(at), true)) {
            guest_page_copy(g2h_untagged(at), NULL);
        }
    }
}

/* Punches a hole in a shared file, of which the edges can only be zeroed. */
static int remove_shared(vaddr start, vaddr end)
{
    vaddr whole_start = MIN(ROUND_UP(start, HOST_PAGE), end);
    vaddr whole_end = MAX(ROUND_DOWN(end, HOST_PAGE), whole_start);

    if (!page_check_range(start, end - start, PAGE_VALID)) {
        return fail(ENOMEM);
    }
    for (vaddr at = start, stop; at < end; at = stop) {
        stop = end;
        if (backing_at(at, &stop).kind != BACKING_SHARED) {
            return fail(backing_at(at, NULL).file ? EACCES : EINVAL);
        }
    }
    if (!page_check_range(start, end - start, PAGE_WRITE)) {
        return fail(EACCES);
    }
    if (whole_start < whole_end &&
        madvise(g2h_untagged(whole_start), whole_end - whole_start,
                MADV_REMOVE)) {
        return -1;
    }
    zero_within_file(start, whole_start);
    zero_within_file(whole_end, end);
    return 0;
}

/* The host would wipe the neighbours too, so the child does it. */
static int wipe_on_fork(vaddr start, vaddr end, bool wipe)
{
    if (!page_check_range(start, end - start, PAGE_VALID)) {
        return fail(ENOMEM);
    }
    if (!wipe) {
        backing_change_kind(start, end, BACKING_WIPED, BACKING_ANONYMOUS);
    } else if (backing_has(start, end, BACKING_FILE) ||
               backing_has(start, end, BACKING_COPY) ||
               backing_has(start, end, BACKING_SHARED)) {
        return fail(EINVAL);
    } else {
        backing_change_kind(start, end, BACKING_ANONYMOUS, BACKING_WIPED);
    }
    return 0;
}

void large_pages_fork_child(void)
{
    WITH_MMAP_LOCK_GUARD() {
        for (vaddr start = 0, stop; start < GUEST_ADDR_MAX; start = stop) {
            stop = GUEST_ADDR_MAX;
            if (backing_at(start, &stop).kind == BACKING_WIPED) {
                discard(start, stop);
            }
        }
    }
}

int large_pages_advise(vaddr start, vaddr size, int advice)
{
    int result = 0;     /* QEMU ignores other advice on any host */

    WITH_MMAP_LOCK_GUARD() {
        if (advice == MADV_DONTNEED) {
            result = discard(start, start + size);
        } else if (advice == MADV_REMOVE) {
            result = remove_shared(start, start + size);
        } else if (advice == MADV_WIPEONFORK || advice == MADV_KEEPONFORK) {
            result = wipe_on_fork(start, start + size,
                                  advice == MADV_WIPEONFORK);
        }
    }
    return result;
}

static int check_mapped(vaddr start, vaddr size)
{
    if (start & ~TARGET_PAGE_MASK) {
        return fail(EINVAL);
    }
    return !size || access_ok_untagged(VERIFY_NONE, start, size) ? 0 :
           fail(ENOMEM);
}

int large_pages_sync(vaddr start, vaddr size, int flags)
{
    vaddr phase = start % HOST_PAGE;

    return check_mapped(start, size) ?:
           msync(g2h_untagged(start - phase), size ? phase + size : 0, flags);
}

int large_pages_residence(vaddr start, vaddr size, vaddr vector)
{
    vaddr count = DIV_ROUND_UP(size, TARGET_PAGE_SIZE);
    vaddr phase = start % HOST_PAGE;
    g_autofree uint8_t *resident = NULL;
    uint8_t *answer;

    if (check_mapped(start, size)) {
        return -1;
    }
    if (!size) {
        return 0;
    }
    if (!access_ok_untagged(VERIFY_WRITE, vector, count)) {
        return fail(EFAULT);
    }
    resident = g_try_malloc(DIV_ROUND_UP(phase + size, HOST_PAGE));
    if (!resident) {
        return fail(EAGAIN);
    }
    if (mincore(g2h_untagged(start - phase), phase + size, resident)) {
        return -1;
    }
    answer = g2h_untagged(vector);
    for (vaddr i = 0; i < count; i++) {
        answer[i] = resident[(phase + i * TARGET_PAGE_SIZE) / HOST_PAGE];
    }
    return 0;
}
