/* This program's file operations take the place of libc's, so that any one of them can fail, or be
 * the last before the process is killed. */
#undef _FORTIFY_SOURCE
#include "files.h"
#include "support/tables.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/wait.h>

TestSuite(durability, .init = enter_new_folder, .fini = remove_folder);

static struct {
    int countdown; /* operations until the fault; 0 is none */
    bool kills, has_no_unnamed_files, is_fitful;
    char trace[64]; /* the first letter of each operation */
} disk;

static bool fails(char operation) {
    const size_t length = strlen(disk.trace);
    if (length + 1 < sizeof disk.trace && (!length || disk.trace[length - 1] != operation))
        disk.trace[length] = operation;
    if (disk.countdown == 0 || --disk.countdown > 0)
        return false;
    if (disk.kills)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
int openat(int folder, const char *path, int flags, ...) {
    const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = is_unnamed || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (is_unnamed && disk.has_no_unnamed_files)
        return errno = EOPNOTSUPP, -1;
    return fails('o') ? -1 : (int)syscall(SYS_openat, folder, path, flags, mode);
}

/* A fitful disk takes a little at a time, and is interrupted every other time. */
ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    static unsigned calls;
    if (disk.is_fitful && ++calls % 2)
        return errno = EINTR, -1;
    size = disk.is_fitful && size > 1000 ? 1000 : size;
    return fails('w') ? -1 : syscall(SYS_pwrite64, file, bytes, size, offset);
}

int fsync(int file) {
    struct stat facts;
    return fstat(file, &facts) != 0 || fails(S_ISDIR(facts.st_mode) ? 'S' : 's') ? -1 : 0;
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return fails('l') ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    return fails('r') ? -1 : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static const lodge_image_options one_thread = {.thread_count = 1};

static size_t entries_in(const char *path) {
    DIR *folder = opendir(path);
    cr_assert(folder);
    size_t count = 0;
    while (readdir(folder))
        ++count;
    closedir(folder);
    return count - 2;
}

/* Whether the save ran to its end. */
static bool save_with_fault(Tables_sealed tables, int countdown, byte_string fresh) {
    const pid_t child = disk.kills ? fork() : 0;
    if (child) {
        int outcome;
        cr_assert(waitpid(child, &outcome, 0) == child);
        cr_assert(outcome == 0 || WTERMSIG(outcome) == SIGKILL);
        return outcome == 0;
    }
    const size_t descriptors = disk.kills ? 0 : entries_in("/proc/self/fd");
    disk.countdown = countdown;
    const lodge_status status = lodge_save("file", tables, &one_thread);
    if (disk.kills)
        _exit(status.code != LODGE_OK);
    const bool met_no_fault = disk.countdown > 0;
    disk.countdown = 0;
    cr_assert(status.code == LODGE_OK || strstr(status.message, "No space left on device"));
    cr_assert(file_holds("file", fresh) ==
              (status.code == LODGE_OK || strstr(status.message, "the new file is in place")));
    cr_assert(entries_in(".") == 1 && entries_in("/proc/self/fd") == descriptors);
    return met_no_fault;
}

static void fault_at_every_step(void) {
    Tables_sealed old, tables;
    assert_ok(make_tables(&old, 3, NULL));
    assert_ok(make_tables(&tables, 40000, NULL));
    const byte_string before = image_of(lodge_untyped(old)),
                      after = image_of(lodge_untyped(tables));
    int countdown = 0;
    for (bool finished = false; !finished;) {
        write_file("file", before.data, before.size);
        finished = save_with_fault(tables, ++countdown, after);
        cr_assert(file_holds("file", after) || (!finished && file_holds("file", before)));
    }
    cr_assert(countdown > 8, "only %d operations", countdown - 1);
    free(before.data);
    free(after.data);
    lodge_free(&tables);
    lodge_free(&old);
}

Test(durability, a_full_disk_at_any_step_leaves_one_whole_file_and_no_draft) {
    fault_at_every_step();
    disk.has_no_unnamed_files = true;
    fault_at_every_step();
}

Test(durability, a_kill_at_any_step_leaves_a_whole_file) {
    disk.kills = true;
    fault_at_every_step();
    disk.has_no_unnamed_files = true;
    fault_at_every_step();
}

static lodge_status save_small(const char *path) {
    Tables_sealed tables;
    assert_ok(make_tables(&tables, 100, NULL));
    memset(disk.trace, 0, sizeof disk.trace);
    const lodge_status status = lodge_save(path, tables, &one_thread);
    lodge_free(&tables);
    return status;
}

Test(durability, the_draft_is_flushed_before_it_is_renamed_and_the_folder_after) {
    assert_ok(save_small("file"));
    cr_assert(strcmp(disk.trace, "owslrS") == 0 || strcmp(disk.trace, "owsrS") == 0, "%s",
              disk.trace);
}

Test(durability, short_and_interrupted_writes_are_finished) {
    assert_ok(save_small("steady"));
    disk.is_fitful = true;
    assert_ok(save_small("fitful"));
    const byte_string steady = read_file("steady");
    cr_assert(file_holds("fitful", steady));
    free(steady.data);
}

Test(durability, links_are_followed_and_permissions_kept) {
    cr_assert(mkdir("inner", 0700) == 0 && symlink("target", "inner/link") == 0 &&
              symlink("inner/link", "link") == 0);
    assert_ok(save_small("link"));
    cr_assert(chmod("inner/target", 0660) == 0);
    assert_ok(save_small("link"));
    struct stat link, target;
    cr_assert(lstat("link", &link) == 0 && S_ISLNK(link.st_mode));
    cr_assert(lstat("inner/target", &target) == 0 && (target.st_mode & 0777) == 0660);
}

Test(durability, only_a_regular_file_is_replaced) {
    cr_assert(mkfifo("pipe", 0600) == 0 && mkdir("folder", 0700) == 0 &&
              symlink("loop", "loop") == 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "pipe: cannot replace it", save_small("pipe"));
    assert_fails(LODGE_ERROR_ARGUMENT, "not a regular file", save_small("folder/"));
    assert_fails(LODGE_ERROR_SYSTEM, "cannot open its folder", save_small("absent/file"));
    assert_fails(LODGE_ERROR_SYSTEM, "cannot follow its links", save_small("loop"));
    assert_fails(LODGE_ERROR_ARGUMENT, "the path is empty", save_small(""));
    cr_assert(entries_in(".") == 3);
}
