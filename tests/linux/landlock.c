/*
 * Landlock rulesets that leave out the emulator's own files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/landlock.h>
#include "cases.h"

#define READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RUN (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE)

static int new_ruleset(uint64_t access)
{
    struct landlock_ruleset_attr handled = { access };

    return syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
}

static long allow(int ruleset, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = { access, open(path, O_PATH) };

    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH,
                   &rule, 0);
}

static long enforce(int ruleset)
{
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return syscall(SYS_landlock_restrict_self, ruleset, 0);
}

CASE(errors)
{
    SHOW(new_ruleset(0));
    SHOW(new_ruleset(1ull << 62));
    SHOW(syscall(SYS_landlock_create_ruleset, 8, 8, 0));
    SHOW(allow(new_ruleset(READ), ".", LANDLOCK_ACCESS_FS_MAKE_DIR));
    SHOW(enforce(0));
}

STEP(confined)
{
    OK(open("/etc/passwd", O_RDONLY));
    OK(open("/proc/cpuinfo", O_RDONLY));
    OK(open("/proc/self/maps", O_RDONLY));
    OK(creat("file", 0600));
    OK(execl("/usr/bin/true", "true", NULL));
}

STEP(once_more)
{
    execute("confined");
}

CASE(over_exec)
{
    int ruleset = new_ruleset(READ | RUN | LANDLOCK_ACCESS_FS_MAKE_REG);

    SHOW(allow(ruleset, "/usr/lib", RUN));
    SHOW(allow(ruleset, "/usr/bin", READ));
    SHOW(allow(ruleset, program, RUN));
    SHOW(enforce(ruleset));
    IN_CHILD(confined());
    execute("once_more");
}

static void *try_to_read(void *unused)
{
    OK(open(program, O_RDONLY));
    return NULL;
}

CASE(threads_without_files)
{
    SHOW(enforce(new_ruleset(READ)));
    in_thread(try_to_read, NULL);
    in_thread(try_to_read, NULL);
}
