/*
 * RLIMIT_AS, RLIMIT_DATA and RLIMIT_STACK, which bind the guest alone
 *
 * The host's limits would count the emulator's memory too, so they are only
 * ever raised.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/limits/limits.h"
#include "linux-user/limits/stack.h"
#include "linux-user/task/capability.h"
#include "linux-user/task/carried.h"

#define USUAL_STACK (8 << 20)

static const int resources[LIMIT_COUNT] = {
    [LIMIT_AS] = RLIMIT_AS,
    [LIMIT_DATA] = RLIMIT_DATA,
    [LIMIT_STACK] = RLIMIT_STACK,
};

MemoryLimit *limits_own(void)
{
    return current_task()->limits ?: own_record.limits;
}

static int limit_of(int resource)
{
    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (resources[i] == resource) {
            return i;
        }
    }
    return -1;
}

/* The capability counts only in the first user namespace. */
static bool may_raise_hard_limit(void)
{
    const ino_t first_namespace = 0xeffffffd;
    struct stat namespace;

    return task_is_capable(CAP_SYS_RESOURCE) &&
           (stat("/proc/self/ns/user", &namespace) ||
            namespace.st_ino == first_namespace);
}

static int exchange(pid_t pid, int resource, MemoryLimit *limit,
                    const struct rlimit *new, struct rlimit *old)
{
    struct rlimit host, raised;

    if (prlimit(pid, resource, NULL, &host)) {
        return -errno;
    }
    *old = limit->is_set ? limit->value : host;
    if (!new) {
        return 0;
    }
    if (new->rlim_cur > new->rlim_max) {
        return -EINVAL;
    }
    if (new->rlim_max > old->rlim_max && !may_raise_hard_limit()) {
        return -EPERM;
    }
    raised.rlim_cur = MAX(host.rlim_cur, new->rlim_cur);
    raised.rlim_max = MAX(host.rlim_max, new->rlim_max);
    if (prlimit(pid, resource, &raised, NULL)) {
        return -errno;
    }
    *limit = (MemoryLimit) { *new, true };
    return 0;
}

static int exchange_own(int index, const struct rlimit *new, struct rlimit *old)
{
    int error = exchange(0, resources[index], &limits_own()[index], new, old);

    if (!error && new && index == LIMIT_STACK && !task_is_borrower()) {
        stack_resize(new->rlim_cur);
    }
    return error;
}

static int exchange_other(pid_t pid, int index, const struct rlimit *new,
                          struct rlimit *old)
{
    g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;
    MemoryLimit *limit = &remote.copy.limits[index];
    int error;

    if (!record_open(pid, &remote)) {
        return get_errno(prlimit(pid, resources[index], new, old));
    }
    error = exchange(pid, resources[index], limit, new, old);
    if (!error && new && !record_store(&remote, limit, sizeof(*limit))) {
        return -ESRCH;
    }
    return error;
}

static abi_long change(const Call *call, pid_t pid, int resource,
                       abi_ulong new_address, abi_ulong old_address)
{
    int index = limit_of(resource), error;
    struct rlimit value, old, *new = new_address ? &value : NULL;

    if (index < 0 || (!new_address && !old_address)) {
        return call_qemu(call);
    }
    if (new && copy_from_user(new, new_address, sizeof(*new))) {
        return -TARGET_EFAULT;
    }
    error = !pid || pid == getpid() ? exchange_own(index, new, &old)
                                    : exchange_other(pid, index, new, &old);
    return error ?: old_address ? copy_to_user(old_address, &old, sizeof(old))
                                : 0;
}

abi_long limits_getrlimit(const Call *call)
{
    return change(call, 0, call->arg[0], 0, call->arg[1]);
}

abi_long limits_setrlimit(const Call *call)
{
    return change(call, 0, call->arg[0], call->arg[1], 0);
}

abi_long limits_prlimit(const Call *call)
{
    return change(call, call->arg[0], call->arg[1], call->arg[2], call->arg[3]);
}

void limits_adopt(void)
{
    struct rlimit host;

    for (int i = 0; i < LIMIT_COUNT; i++) {
        rlim_t wanted = i == LIMIT_STACK ? USUAL_STACK : RLIM_INFINITY;

        if (!getrlimit(resources[i], &host) && host.rlim_cur < wanted) {
            own_record.limits[i] = (MemoryLimit) { host, true };
            host.rlim_cur = MIN(wanted, host.rlim_max);
            setrlimit(resources[i], &host);
        }
    }
}

void limits_carry(GPtrArray *command)
{
    const MemoryLimit *own = limits_own();

    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (own[i].is_set) {
            carried_add(command, "limit", "%d,%lu,%lu", i,
                        own[i].value.rlim_cur, own[i].value.rlim_max);
        }
    }
}

void limits_restore(void)
{
    struct rlimit value;
    const char *text;
    unsigned index;

    while ((text = carried_take("limit"))) {
        if (sscanf(text, "%u,%lu,%lu", &index, &value.rlim_cur,
                   &value.rlim_max) == 3 && index < LIMIT_COUNT) {
            own_record.limits[index] = (MemoryLimit) { value, true };
        }
    }
}

/* A hard limit could not be lifted again if the exec failed. */
void limits_impose_on_host(struct rlimit saved[LIMIT_COUNT])
{
    const MemoryLimit *own = limits_own();

    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (own[i].is_set && !getrlimit(resources[i], &saved[i])) {
            setrlimit(resources[i], &(struct rlimit) {
                own[i].value.rlim_cur, saved[i].rlim_max
            });
        }
    }
}

void limits_lift_from_host(const struct rlimit saved[LIMIT_COUNT])
{
    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (limits_own()[i].is_set) {
            setrlimit(resources[i], &saved[i]);
        }
    }
}
