/*
 * What backs each guest page, on a host whose pages are larger
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/interval-tree.h"
#include "linux-user/pages/aside.h"
#include "linux-user/pages/backing.h"
#include "linux-user/memory/probe.h"

/* Plain anonymous memory has no extent. */
typedef struct Extent {
    IntervalTreeNode node;
    Backing backing;
} Extent;

static IntervalTreeRoot extents;

BackingFile *backing_file_nameless(void)
{
    static ino_t count;
    BackingFile file = { .references = 1, .inode = ++count };

    return g_memdup2(&file, sizeof(file));
}

BackingFile *backing_file_new(int fd, bool with_view, uint64_t offset,
                              uint64_t size)
{
    uint64_t page_size = qemu_real_host_page_size();
    BackingFile file = { .references = 1 };
    struct stat status;

    if (fstat(fd, &status)) {
        return NULL;
    }
    file.device = status.st_dev;
    file.inode = status.st_ino;
    if (with_view) {
        file.view_offset = ROUND_DOWN(offset, page_size);
        file.view_size = ROUND_UP(offset + size, page_size) - file.view_offset;
        file.view = mmap_aside(file.view_size, PROT_READ, MAP_PRIVATE, fd,
                               file.view_offset);
    }
    return file.view == MAP_FAILED ? NULL : g_memdup2(&file, sizeof(file));
}

bool backing_file_extend(BackingFile *file, uint64_t end_offset)
{
    uint64_t size = ROUND_UP(end_offset, qemu_real_host_page_size()) -
                    file->view_offset;
    void *view;

    if (!file->view || size <= file->view_size) {
        return true;
    }
    view = mremap_aside(file->view, file->view_size, size);
    if (view == MAP_FAILED) {
        return false;
    }
    file->view = view;
    file->view_size = size;
    return true;
}

void backing_file_unref(BackingFile *file)
{
    if (file && --file->references == 0) {
        if (file->view) {
            munmap(file->view, file->view_size);
        }
        g_free(file);
    }
}

static Extent *first_extent(vaddr start, vaddr end)
{
    IntervalTreeNode *node = interval_tree_iter_first(&extents, start, end - 1);

    return node ? container_of(node, Extent, node) : NULL;
}

Backing backing_at(vaddr start, vaddr *end)
{
    vaddr limit = start + 1;
    Extent *extent;

    end = end ?: &limit;
    extent = first_extent(start, *end);
    if (extent && extent->node.start <= start) {
        *end = MIN(*end, extent->node.last + 1);
        return backing_advanced(extent->backing, start - extent->node.start);
    }
    if (extent) {
        *end = extent->node.start;
    }
    return (Backing) { BACKING_ANONYMOUS };
}

bool backing_has(vaddr start, vaddr end, BackingKind kind)
{
    for (vaddr stop; start < end; start = stop) {
        stop = end;
        if (backing_at(start, &stop).kind == kind) {
            return true;
        }
    }
    return false;
}

static void add_extent(vaddr start, vaddr end, Backing backing)
{
    Extent extent = { { .start = start, .last = end - 1 }, backing };

    if (start < end && backing.kind != BACKING_ANONYMOUS) {
        if (backing.file) {
            backing.file->references++;
        }
        interval_tree_insert(g_memdup2(&extent, sizeof(extent)), &extents);
    }
}

void backing_set(vaddr start, vaddr end, Backing backing)
{
    /* The extents that go may hold the file's last references. */
    g_autoptr(BackingFile) held = backing.file;
    Extent *old;

    if (held) {
        held->references++;
    }
    while ((old = first_extent(start, end))) {
        interval_tree_remove(&old->node, &extents);
        add_extent(old->node.start, start, old->backing);
        add_extent(end, old->node.last + 1,
                   backing_advanced(old->backing, end - old->node.start));
        backing_file_unref(old->backing.file);
        g_free(old);
    }
    add_extent(start, end, backing);
}

void backing_change_kind(vaddr start, vaddr end, BackingKind from,
                         BackingKind to)
{
    for (vaddr stop; start < end; start = stop) {
        Backing backing;

        stop = end;
        backing = backing_at(start, &stop);
        if (backing.kind == from) {
            backing.kind = to;
            backing_set(start, stop, backing);
        }
    }
}

bool backing_is_same_place(Backing a, Backing b)
{
    return a.file && b.file && a.offset == b.offset &&
           a.file->device == b.file->device && a.file->inode == b.file->inode;
}

const void *backing_content(Backing backing)
{
    const BackingFile *file = backing.file;
    const void *content;

    if (!file || !file->view) {
        return NULL;
    }
    content = file->view + (backing.offset - file->view_offset);
    return kernel_can_access((uintptr_t)content, false) ? content : NULL;
}
