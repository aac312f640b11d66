/*
 * Stands in for the functions of a static glibc that load shared libraries
 *
 * They would bring a second C library, from the guest's root, into the process.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <netdb.h>
#include <pwd.h>
#include <stddef.h>

typeof(getaddrinfo) __wrap_getaddrinfo;
typeof(getpwnam_r) __wrap_getpwnam_r;
typeof(getpwuid) __wrap_getpwuid;
typeof(getpwuid_r) __wrap_getpwuid_r;
void *__wrap_dlopen(const char *path, int flags);

void *__wrap_dlopen(const char *path, int flags)
{
    return NULL;
}

int __wrap_getaddrinfo(const char *node, const char *service,
                       const struct addrinfo *hints, struct addrinfo **result)
{
    return EAI_FAIL;
}

struct passwd *__wrap_getpwuid(uid_t uid)
{
    return NULL;
}

int __wrap_getpwuid_r(uid_t uid, struct passwd *entry, char *buffer,
                      size_t size, struct passwd **result)
{
    *result = NULL;
    return 0;
}

int __wrap_getpwnam_r(const char *name, struct passwd *entry, char *buffer,
                      size_t size, struct passwd **result)
{
    *result = NULL;
    return 0;
}
