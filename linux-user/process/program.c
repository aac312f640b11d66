/*
 * Working out what execve would run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/elf.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>
#include "linux-user/guest/machine.h"
#include "linux-user/process/program.h"

/* The kernel's limits. */
#define HEADER_SIZE 256
#define MAX_SCRIPTS 5
#define MAX_SYMLINKS 40
#define MAX_PHDR_BYTES 65536

/* Internal result: only the kernel can tell what becomes of this file. */
#define NOT_OURS 1

char *program_host_path(const char *sysroot, const char *name)
{
    g_autofree char *wanted = g_strdup(name);

    if (!sysroot || !*sysroot || name[0] != '/') {
        return g_steal_pointer(&wanted);
    }
    /* Links such as cc -> /etc/alternatives/cc must stay in the sysroot. */
    for (int i = 0; i < MAX_SYMLINKS; i++) {
        g_autofree char *inside = g_build_filename(sysroot, wanted, NULL);
        g_autofree char *directory = g_path_get_dirname(wanted);
        char target[PATH_MAX];
        ssize_t length = readlink(inside, target, sizeof(target) - 1);

        if (length < 0) {
            return errno == EINVAL ? g_steal_pointer(&inside) : g_strdup(name);
        }
        target[length] = '\0';
        g_free(wanted);
        wanted = g_build_filename(target[0] == '/' ? "/" : directory, target,
                                  NULL);
    }
    return g_build_filename(sysroot, name, NULL);
}

char *program_request_path(const ProgramRequest *request)
{
    return program_host_path(request->name_is_hosts ? NULL : request->sysroot,
                             request->name);
}

/*
 * Since Linux 6.8 execve opens the file before it reads the arguments, so a
 * call with a bad argument pointer reports on the file and can run nothing.
 */
static int kernels_verdict(const char *path)
{
    char *const no_strings[] = { NULL };
    const uintptr_t unreadable = -sizeof(char *);

    syscall(SYS_execve, path, unreadable, no_strings);
    return errno;
}

bool program_can_ask_kernel(void)
{
    return kernels_verdict("/") != EFAULT;
}

static int open_executable(const char *path, int flags, int *fd)
{
    struct stat st;
    int verdict;

    if (fstatat(AT_FDCWD, path, &st, flags & AT_SYMLINK_NOFOLLOW) < 0) {
        return -errno;
    }
    if (!S_ISREG(st.st_mode)) {
        return S_ISLNK(st.st_mode) ? -ELOOP : -EACCES;
    }
    if (faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) < 0 && errno == EACCES) {
        return -EACCES;
    }
    verdict = kernels_verdict(path);
    if (verdict == ETXTBSY || verdict == EACCES) {
        return -verdict;
    }
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    return *fd < 0 ? NOT_OURS : 0;
}

static bool is_guest_header(const Elf64_Ehdr *header)
{
    return !memcmp(header->e_ident, ELFMAG, SELFMAG) &&
           header->e_ident[EI_CLASS] == ELFCLASS64 &&
           header->e_machine == guest_machine->abi->machine;
}

/* These fields lie alike in both classes. */
static bool is_compat_header(const Elf64_Ehdr *header)
{
    return guest_machine->compat_machine &&
           !memcmp(header->e_ident, ELFMAG, SELFMAG) &&
           header->e_ident[EI_CLASS] == ELFCLASS32 &&
           (header->e_type == ET_EXEC || header->e_type == ET_DYN) &&
           header->e_machine == guest_machine->compat_machine;
}

bool program_is_guest(int fd)
{
    Elf64_Ehdr header;

    return pread(fd, &header, sizeof(header), 0) == sizeof(header) &&
           is_guest_header(&header);
}

bool program_is_text(const ProgramRequest *request)
{
    g_autofree char *path = program_request_path(request);
    int fd = openat(request->dirfd, path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    char start[SELFMAG] = "";
    bool is_text = fd >= 0 && read(fd, start, sizeof(start)) >= 0 &&
                   memcmp(start, ELFMAG, SELFMAG) && memcmp(start, "#!", 2);

    if (fd >= 0) {
        close(fd);
    }
    return is_text;
}

bool program_matches_binfmt(int fd)
{
    uint32_t padding = 1;

    return program_is_guest(fd) &&
           pread(fd, &padding, sizeof(padding), 12) > 0 && !padding;
}

static int check_loader(int fd, const Elf64_Phdr *interp, const char *sysroot)
{
    g_autofree char *path = NULL;
    char name[PATH_MAX];
    Elf64_Ehdr header;
    int loader, error;

    if (interp->p_filesz < 2 || interp->p_filesz > sizeof(name)) {
        return -ENOEXEC;
    }
    if (pread(fd, name, interp->p_filesz, interp->p_offset) !=
        interp->p_filesz) {
        return -EIO;
    }
    if (name[interp->p_filesz - 1]) {
        return -ENOEXEC;
    }
    path = program_host_path(sysroot, name);
    error = open_executable(path, 0, &loader);
    if (error) {
        return error;
    }
    if (pread(loader, &header, sizeof(header), 0) != sizeof(header)) {
        error = -EIO;
    } else if (!is_guest_header(&header)) {
        error = -ELIBBAD;
    }
    close(loader);
    return error;
}

static int check_elf(int fd, const Elf64_Ehdr *header, const char *sysroot)
{
    size_t size = header->e_phnum * sizeof(Elf64_Phdr);
    g_autofree Elf64_Phdr *segments = NULL;

    if ((header->e_type != ET_EXEC && header->e_type != ET_DYN) ||
        header->e_phentsize != sizeof(Elf64_Phdr) ||
        !size || size > MAX_PHDR_BYTES) {
        return -ENOEXEC;
    }
    segments = g_malloc(size);
    if (pread(fd, segments, size, header->e_phoff) != size) {
        return -ENOEXEC;
    }
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_INTERP) {
            return check_loader(fd, &segments[i], sysroot);
        }
    }
    return 0;
}

static bool changes_credentials(int fd)
{
    const mode_t set_gid = S_ISGID | S_IXGRP;
    struct stat st;

    return fstat(fd, &st) < 0 ||
           ((st.st_mode & S_ISUID) && st.st_uid != geteuid()) ||
           ((st.st_mode & set_gid) == set_gid && st.st_gid != getegid()) ||
           (geteuid() && fgetxattr(fd, "security.capability", NULL, 0) > 0);
}

/* Replaces argv[0] with the words of the "#!" @line and the @script. */
static int enter_script(GPtrArray *argv, char *line, const char *script)
{
    char *interpreter = line + 2 + strspn(line + 2, " \t");
    char *gap = interpreter + strcspn(interpreter, " \t\n");
    char *end = gap + strcspn(gap, "\n");
    char *argument = gap + strspn(gap, " \t");

    /* An argument may be cut short, but not the interpreter's name. */
    if (gap == interpreter || gap == line + HEADER_SIZE) {
        return -ENOEXEC;
    }
    end = MIN(end, line + HEADER_SIZE - 1);
    while (end[-1] == ' ' || end[-1] == '\t') {
        end--;
    }
    *gap = *end = '\0';

    g_ptr_array_insert(argv, 1, g_strdup(script));
    if (argument < end) {
        g_ptr_array_insert(argv, 1, g_strdup(argument));
    }
    g_free(argv->pdata[0]);
    argv->pdata[0] = g_strdup(interpreter);
    return 0;
}

static int follow_scripts(const ProgramRequest *request, Program *program,
                          int flags, bool name_survives_exec)
{
    for (int depth = 0; ; depth++) {
        union {
            char text[HEADER_SIZE + 1];
            Elf64_Ehdr elf;
        } header = { };
        int error = open_executable(program->path, flags, &program->fd);

        if (error) {
            return error;
        }
        if (depth > MAX_SCRIPTS) {
            return -ELOOP;
        }
        if (pread(program->fd, header.text, HEADER_SIZE, 0) < 0) {
            return -errno;
        }
        if (is_guest_header(&header.elf)) {
            program->privileged = changes_credentials(program->fd);
            return check_elf(program->fd, &header.elf, request->sysroot);
        }
        if (is_compat_header(&header.elf) &&
            !changes_credentials(program->fd)) {
            close(program->fd);
            program->fd = -1;
            program->is_compat = true;
            return 0;
        }
        if (!g_str_has_prefix(header.text, "#!")) {
            return NOT_OURS;
        }
        error = enter_script(program->argv, header.text,
                             depth ? program->argv->pdata[0] : program->execfn);
        if (error || !name_survives_exec) {
            return error ?: -ENOENT;
        }
        close(program->fd);
        program->fd = -1;
        g_free(program->path);
        program->path = program_host_path(request->sysroot,
                                          program->argv->pdata[0]);
        flags = 0;
    }
}

static int resolve(const ProgramRequest *request, Program *program)
{
    const char *name = request->name;
    const char *slash = *name ? "/" : "";
    int fd_flags;

    if (request->flags & ~(AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW)) {
        return NOT_OURS;
    }
    if (!*name && !(request->flags & AT_EMPTY_PATH)) {
        return -ENOENT;
    }
    if (request->dirfd == AT_FDCWD || name[0] == '/') {
        program->execfn = g_strdup(name);
        program->path = program_request_path(request);
        return follow_scripts(request, program, request->flags, true);
    }

    fd_flags = fcntl(request->dirfd, F_GETFD);
    if (fd_flags < 0 || access("/proc/self/fd", F_OK) < 0) {
        return NOT_OURS;
    }
    program->execfn = g_strdup_printf("/dev/fd/%d%s%s",
                                      request->dirfd, slash, name);
    program->path = g_strdup_printf("/proc/self/fd/%d%s%s",
                                    request->dirfd, slash, name);
    return follow_scripts(request, program, *name ? request->flags : 0,
                          !(fd_flags & FD_CLOEXEC));
}

int program_resolve(const ProgramRequest *request, Program *program)
{
    int error;

    program->argv = g_ptr_array_new_with_free_func(g_free);
    for (char *const *word = request->argv; *word; word++) {
        g_ptr_array_add(program->argv, g_strdup(*word));
    }
    if (!program->argv->len) {
        g_ptr_array_add(program->argv, g_strdup(""));
    }

    error = resolve(request, program);
    if (error) {
        program_clear(program);
    }
    return error == NOT_OURS ? 0 : error;
}

void program_clear(Program *program)
{
    if (program->fd >= 0) {
        close(program->fd);
    }
    g_free(program->path);
    g_free(program->execfn);
    g_clear_pointer(&program->argv, g_ptr_array_unref);
    *program = (Program)PROGRAM_INIT;
}
