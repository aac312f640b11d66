/*
 * The static emulator makes way for one that can load host libraries
 *
 * Being static, it starts in any root file system. That makes it the launcher
 * of the host bundle, and the right interpreter for binfmt_misc's F flag.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>
#include "linux-user/guest/machine.h"
#include "linux-user/memory/low-addresses.h"
#include "linux-user/process/child-mask.h"
#include "linux-user/process/program.h"
#include "linux-user/settings/location.h"

#define MOUNTED_BUNDLE "/opt/qemu-lid"

static bool can_hand_over_to(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_hosts = fd >= 0 && !(location_from_binfmt() &&
                                 program_matches_binfmt(fd));

    if (fd >= 0) {
        close(fd);
    }
    return is_hosts && (!getauxval(AT_SECURE) || location_is_roots(path));
}

/* Says in flags what the kernel said in the auxiliary vector. */
static void add_arguments(GStrvBuilder *command, char **argv)
{
    char **rest = argv + 1;
    unsigned long fd;

    errno = 0;
    fd = getauxval(AT_EXECFD);
    if (!errno) {
        g_autofree char *number = g_strdup_printf("%lu", fd);

        g_strv_builder_add_many(command, "-execfd", number, NULL);
    }
    if (location_has_original_argv0(argv[0]) && argv[2]) {
        g_strv_builder_add_many(command, "-0", argv[2], "--", argv[1], NULL);
        rest = argv + 3;
    } else if (location_from_binfmt()) {
        g_strv_builder_add(command, "--");
    }
    g_strv_builder_addv(command, (const char **)rest);
}

static void exec_emulator(const char **launcher, const char *emulator,
                          char **argv)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    g_auto(GStrv) words = NULL;
    g_auto(GStrv) envp = NULL;

    g_strv_builder_addv(command, launcher);
    g_strv_builder_add_many(command, emulator, "-handed-over", NULL);
    for (const char **word = launcher; *word; word++) {
        g_strv_builder_add_many(command, "-launcher", *word, NULL);
    }
    add_arguments(command, argv);

    for (char **entry = environ; *entry; entry++) {
        bool masked = child_mask_hides_from_loader(*entry);
        g_autofree char *variable = g_strconcat(masked ? CHILD_MASK : "",
                                                *entry, NULL);

        g_strv_builder_add(variables, variable);
    }
    words = g_strv_builder_end(command);
    envp = g_strv_builder_end(variables);
    execve(words[0], words, envp);
}

static void try_bundle(const char *bundle, char **argv)
{
    g_autofree char *loader = g_build_filename(bundle, BUNDLE_LOADER, NULL);
    g_autofree char *libraries = g_path_get_dirname(loader);
    g_autofree char *emulator = g_build_filename(
        bundle, BUNDLE_PROGRAMS, guest_machine->installed_name, NULL);
    const char *launcher[] = { loader, "--library-path", libraries, NULL };

    /* A bundle may have been made without this guest. */
    if (can_hand_over_to(loader) && !access(emulator, F_OK) &&
        (!getauxval(AT_SECURE) || location_is_roots(emulator))) {
        exec_emulator(launcher, emulator, argv);
    }
}

static void try_installed(char **argv)
{
    g_autofree char *emulator =
        location_beside_self(guest_machine->installed_name);
    const char *no_launcher[] = { NULL };

    /* In a container this fails, for want of the file or of its loader. */
    if (strcmp(emulator, location_self()) && can_hand_over_to(emulator)) {
        exec_emulator(no_launcher, emulator, argv);
    }
}

/* Privileges that come from file capabilities would not survive an exec. */
static bool has_file_capabilities(void)
{
    return getauxval(AT_SECURE) && getuid() == geteuid() &&
           getgid() == getegid();
}

/* Runs before QEMU's constructors, whose work would be wasted. */
static void __attribute__((constructor(101))) hand_over(int argc, char **argv)
{
    g_autofree char *prefix = location_in_prefix("");
    bool is_child = argc > 1 && !location_from_binfmt() &&
                    !strcmp(argv[1], "-inherit");

    if (argc < 2 || is_child || has_file_capabilities()) {
        return;
    }
    low_addresses_request();
    try_bundle(prefix, argv);
    if (location_from_binfmt()) {
        try_installed(argv);
        /* One that the user has mounted is preferred to the engine's. */
        if (access(MOUNTED_BUNDLE "/" BUNDLE_LOADER, F_OK)) {
            try_bundle(CONTAINER_BUNDLE, argv);
        }
    }
    /* A mounted bundle may be of a release that does not know the request. */
    low_addresses_withdraw();
    if (location_from_binfmt()) {
        try_bundle(MOUNTED_BUNDLE, argv);
    }
}
