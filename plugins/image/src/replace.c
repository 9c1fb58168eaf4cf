/* Replaces a file atomically and durably: write a draft beside it, flush the draft, rename it over
 * the file, flush the folder. Where it can, the draft has no name until it is whole, so that a
 * killed process leaves no gigabytes behind. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40 /* as in Linux */
};

struct draft {
    int folder, file;
    char name[48];
    bool has_name;
};

lodge_status system_failure(const char *action) {
    const int cause = errno;
    char text[128];
    return lodge_fail(cause == ENOMEM ? LODGE_ERROR_OUT_OF_MEMORY : LODGE_ERROR_SYSTEM,
                      "cannot %s: %s", action, strerror_r(cause, text, sizeof text));
}

lodge_status write_at(int file, size_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return system_failure("write");
        done += written < 0 ? 0 : (size_t)written;
    }
    return lodge_ok();
}

/* Moves `draft->folder` to the folder of `path`, and leaves only the last name in `path`. */
static lodge_status enter_folder(struct draft *draft, char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    const char *folder_path = !slash ? "." : slash == path ? "/" : path;
    const int folder = openat(draft->folder, folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return system_failure("open its folder");
    if (draft->folder >= 0)
        close(draft->folder);
    draft->folder = folder;
    if (slash)
        memmove(path, slash + 1, strlen(slash + 1) + 1);
    return lodge_ok();
}

/* A link such as /dev/stdout ends in /proc, where it names an open file and not a place. Replacing
 * the file that it points to would leave the descriptor with the old one. */
static lodge_status check_folder(int folder) {
    struct statfs facts;
    if (fstatfs(folder, &facts) == 0 && facts.f_type == PROC_SUPER_MAGIC)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot replace it: it names a descriptor; save to "
                                                "a file, or write the bytes of lodge_image_write");
    return lodge_ok();
}

/* Follows symbolic links, so that it is their target that is replaced. */
static lodge_status find_target(struct draft *draft, char name[PATH_MAX], const char *path) {
    char link[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; ++links, path = link) {
        if (snprintf(name, PATH_MAX, "%s", path) >= PATH_MAX)
            return lodge_fail(LODGE_ERROR_LIMIT, "its path is past the limit of %d bytes",
                              PATH_MAX - 1);
        LODGE_TRY(enter_folder(draft, name));
        LODGE_TRY(check_folder(draft->folder));
        const ssize_t length = readlinkat(draft->folder, name, link, sizeof link - 1);
        if (length < 0)
            return lodge_ok();
        link[length] = '\0';
    }
    errno = ELOOP;
    return system_failure("follow its links");
}

static lodge_status create_draft(struct draft *draft, mode_t mode) {
    uint64_t random;
    if (getrandom(&random, sizeof random, 0) < 0)
        return system_failure("name a draft");
    (void)snprintf(draft->name, sizeof draft->name, ".lodge-draft-%016" PRIx64, random);
    /* A file with no name can be given one only through /proc. */
    if (access("/proc/self/fd", X_OK) == 0)
        draft->file = openat(draft->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (draft->file >= 0)
        return lodge_ok();
    draft->file = openat(draft->folder, draft->name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    draft->has_name = draft->file >= 0;
    return draft->has_name ? lodge_ok() : system_failure("create a file in its folder");
}

/* An ACL that the draft inherited from its folder must not stay. */
static lodge_status copy_acl(int file, const char *path, const char *attribute) {
    const ssize_t size = getxattr(path, attribute, NULL, 0);
    if (size <= 0) {
        (void)fremovexattr(file, attribute);
        return lodge_ok();
    }
    char *acl = malloc((size_t)size);
    if (!acl)
        return lodge_out_of_host_memory("its ACL");
    const ssize_t found = getxattr(path, attribute, acl, (size_t)size);
    if (found > 0)
        (void)fsetxattr(file, attribute, acl, (size_t)found, 0);
    free(acl);
    return lodge_ok();
}

/* Each of these is done where it is allowed. The owner comes last, since only the owner may do the
 * others. A group that takes the old one's place gets no more than everybody had. */
static lodge_status copy_access(int file, const struct stat *old, const char *path) {
    const bool keeps_group = fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old->st_mode & (keeps_group ? 0777 : 0707 | (old->st_mode & 07) << 3);
    (void)fchmod(file, mode);
    LODGE_TRY(copy_acl(file, path, "system.posix_acl_access"));
    if (keeps_group)
        LODGE_TRY(copy_acl(file, path, "system.nfs4_acl"));
    else
        (void)fchmod(file, mode); /* narrows the ACL's mask again */
    (void)!fchown(file, old->st_uid, (gid_t)-1);
    return lodge_ok();
}

/* The draft takes the owner, group and permissions of the file that it will replace. */
static lodge_status start_draft(struct draft *draft, const char *target, const char *path) {
    struct stat old;
    if (fstatat(draft->folder, target[0] ? target : ".", &old, 0) != 0)
        return errno == ENOENT ? create_draft(draft, 0666) : system_failure("examine it");
    if (!S_ISREG(old.st_mode))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot replace it: it is not a regular file");
    LODGE_TRY(create_draft(draft, 0600));
    return copy_access(draft->file, &old, path);
}

static lodge_status publish_draft(struct draft *draft, const char *target) {
    if (fsync(draft->file) != 0)
        return system_failure("flush it to the disk");
    char handle[32];
    (void)snprintf(handle, sizeof handle, "/proc/self/fd/%d", draft->file);
    if (!draft->has_name &&
        linkat(AT_FDCWD, handle, draft->folder, draft->name, AT_SYMLINK_FOLLOW) != 0)
        return system_failure("link it into its folder");
    draft->has_name = renameat(draft->folder, draft->name, draft->folder, target) != 0;
    if (draft->has_name)
        return system_failure("move it into place");
    /* Some file systems cannot flush a folder, and have no need to. */
    if (fsync(draft->folder) != 0 && errno != EINVAL)
        return system_failure("flush its folder, though the new file is in place");
    return lodge_ok();
}

lodge_status replace_file(const char *path, lodge_status (*fill)(void *context, int file),
                          void *context) {
    struct draft draft = {.folder = AT_FDCWD, .file = -1};
    char target[PATH_MAX];
    lodge_status status = find_target(&draft, target, path);
    if (status.code == LODGE_OK)
        status = start_draft(&draft, target, path);
    if (status.code == LODGE_OK)
        status = fill(context, draft.file);
    if (status.code == LODGE_OK)
        status = publish_draft(&draft, target);

    if (draft.has_name)
        unlinkat(draft.folder, draft.name, 0);
    if (draft.file >= 0)
        close(draft.file);
    if (draft.folder >= 0)
        close(draft.folder);
    return status;
}
