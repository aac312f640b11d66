/*
 * What /proc says of the processor, and of processes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <elf.h>
#include <limits.h>
#include <sys/auxv.h>
#include "cases.h"
#ifdef __x86_64__
#include <cpuid.h>
#define FLAGS "\nflags"
#else
#define FLAGS "\nFeatures"
#endif

static const char *value_of(const char *label)
{
    return strchr(strstr(file_text, label), ':') + 2;
}

static bool has_flag(const char *name)
{
    char *flags = strndup(value_of(FLAGS), strcspn(value_of(FLAGS), "\n"));

    for (char *flag = strtok(flags, " "); flag; flag = strtok(NULL, " ")) {
        if (!strcmp(flag, name)) {
            return true;
        }
    }
    return false;
}

#ifdef __x86_64__
#define AGREES(flag, feature) \
    SHOW(has_flag(flag) == !!__builtin_cpu_supports(feature))

static void check_processor(void)
{
    unsigned name[13] = { 0 }, signature, unused;

    for (int i = 0; i < 3; i++) {
        __cpuid(0x80000002 + i, name[4 * i], name[4 * i + 1], name[4 * i + 2],
                name[4 * i + 3]);
    }
    __cpuid(1, signature, unused, unused, unused);
    SHOW(!!memmem(name, sizeof(name), value_of("model name"),
                  strcspn(value_of("model name"), "\n")));
    SHOW(atoi(value_of("stepping")) == (signature & 15));
    SHOW(has_flag("lm") && has_flag("syscall") && has_flag("fpu"));
    AGREES("pni", "sse3");
    AGREES("sse4_1", "sse4.1");
    AGREES("pclmulqdq", "pclmul");
    AGREES("avx2", "avx2");
    AGREES("bmi1", "bmi");
    AGREES("abm", "lzcnt");
    AGREES("sha_ni", "sha");
    AGREES("avx512f", "avx512f");
}
#else
#define AGREES(flag, bit) SHOW(has_flag(flag) == !!(getauxval(AT_HWCAP) & bit))

static void check_processor(void)
{
    const char *model = strstr(file_text, "CPU implementer");
    unsigned long id;
    unsigned part;

    asm("mrs %0, midr_el1" : "=r"(id));
    printf("%.*s\n", (int)(strstr(model, "\n\n") - model), model);
    SHOW(sscanf(value_of("CPU part"), "%x", &part));
    SHOW(part == (id >> 4 & 0xfff));
    SHOW(has_flag("fp") && has_flag("asimd") && !strstr(file_text, "name"));
    AGREES("atomics", HWCAP_ATOMICS);
    AGREES("sha512", HWCAP_SHA512);
    AGREES("sve", HWCAP_SVE);
}
#endif

CASE(cpuinfo)
{
    int count = 0;

    read_file(open("/proc/self/..", O_PATH), "cpuinfo");
    for (char *at = file_text; (at = strstr(at, "processor\t:")); at++) {
        count++;
    }
    SHOW(count == sysconf(_SC_NPROCESSORS_ONLN));
    check_processor();
}

static void show_words(int directory, const char *name)
{
    int size = read_file(directory, name);

    for (int i = 0; i < size; i++) {
        putchar(file_text[i] ?: '|');
    }
    putchar('\n');
}

static unsigned long stat_field(int directory, int number)
{
    char *at;

    read_file(directory, "stat");
    at = strrchr(file_text, ')');
    for (int i = 2; i < number; i++) {
        at = strchr(at + 1, ' ');
    }
    return atol(at);
}

static void describe(const char *path, unsigned long entry)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY);
    Elf64_auxv_t *item = (void *)file_text;
    char link[PATH_MAX] = "";
    struct stat real, seen;
    struct statx extended;

    OK(readlinkat(directory, "exe", link, sizeof(link)));
    puts(strrchr(link, '/'));
    stat(program, &real);
    SHOW(!fstatat(directory, "exe", &seen, 0) && seen.st_ino == real.st_ino);
    SHOW(!statx(directory, "exe", 0, STATX_INO, &extended) &&
         extended.stx_ino == real.st_ino);
    SHOW(!fstat(openat(directory, "exe", O_RDONLY), &seen) &&
         seen.st_ino == real.st_ino);
    SHOW(!fstatat(directory, "exe", &seen, AT_SYMLINK_NOFOLLOW) &&
         S_ISLNK(seen.st_mode));
    show_words(directory, "cmdline");
    show_words(directory, "comm");
    read_file(directory, "environ");
    SHOW(!strcmp(file_text, "LD_BIND_NOT=1"));
    read_file(directory, "auxv");
    while (item->a_type && item->a_type != AT_ENTRY) {
        item++;
    }
    SHOW(item->a_un.a_val == entry);
    SHOW(stat_field(directory, 26) <= entry &&
         entry < stat_field(directory, 27));
    SHOW(stat_field(directory, 5) == getpgrp());
    SHOW(stat_field(directory, 20));
}

STEP(described)
{
    unsigned long entry = getauxval(AT_ENTRY);

    program = getenv("PROGRAM");
    describe("/proc/self", entry);
    describe("/proc/thread-self", entry);
    memcpy(program_invocation_name, "TITLE", 5);
    prctl(PR_SET_NAME, "renamed");
    write(20, &entry, sizeof(entry));
    pause();
}

CASE(from_inside_and_outside)
{
    unsigned long entry;
    char *path, *variable;
    int ends[2];
    pid_t child;

    pipe(ends);
    asprintf(&variable, "PROGRAM=%s", program);
    child = fork();
    if (!child) {
        dup2(ends[1], 20);
        execle(program, "some name", "described", "", NULL,
               (Words) { "LD_BIND_NOT=1", variable, NULL });
    }
    read(ends[0], &entry, sizeof(entry));
    asprintf(&path, "/proc/%d", child);
    describe(path, entry);
    kill(child, SIGKILL);
    SHOW(status_of(child));
}

static int count_entries(const char *path)
{
    DIR *directory = opendir(path);
    int count = -2;

    while (readdir(directory)) {
        count++;
    }
    closedir(directory);
    return count;
}

static void *count_threads(void *unused)
{
    SHOW(count_entries("/proc/self/task"));
    show_line("/proc/self/status", "Threads:");
    return NULL;
}

CASE(nothing_of_the_emulator)
{
    int files = count_entries("/proc/self/fd");

    in_thread(count_threads, NULL);
    show_line("/proc/self/status", "Name:");
    SHOW(open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC) == files - 1);
    SHOW(fcntl(files - 1, F_GETFD));
    SHOW(count_entries("/proc/self/fd") - files);
    read_file(AT_FDCWD, "/proc/thread-self/maps");
    SHOW(!strstr(file_text, "qemu") && strstr(file_text, "[stack]"));
}

STEP(moved)
{
    char link[PATH_MAX] = "";

    rename("first", "second");
    readlink("/proc/self/exe", link, sizeof(link));
    puts(strrchr(link, '/'));
    unlink("second");
    readlink("/proc/self/exe", link, sizeof(link));
    puts(strrchr(link, '/'));
}

CASE(program_is_renamed)
{
    char *command;

    asprintf(&command, "cp %s first && exec ./first moved", program);
    SHOW(system(command));
}
