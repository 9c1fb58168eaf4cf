/* What saving and opening leave as it was: a file's owner and rights, a descriptor, the data limit.
 */
#include "files.h"
#include "support/tables.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/xattr.h>

static Tables_sealed tables;

static void start(void) {
    enter_new_folder();
    assert_ok(make_tables(&tables, 3, NULL));
    assert_ok(lodge_save("file", tables, NULL));
}
static void finish(void) { lodge_free(&tables), remove_folder(); }
TestSuite(access, .init = start, .fini = finish);

static void assert_file(uid_t owner, gid_t group, mode_t mode) {
    struct stat facts;
    cr_assert(stat("file", &facts) == 0);
    cr_assert(facts.st_uid == owner && facts.st_gid == group);
    cr_assert_eq(facts.st_mode & 0777, mode);
}

Test(access, the_owner_and_group_are_kept_where_that_is_allowed) {
    if (chown("file", 1234, 5678) != 0)
        cr_skip_test("needs the right to give files away");
    cr_assert(chmod("file", 0664) == 0 && chmod(".", 0777) == 0);
    assert_ok(lodge_save("file", tables, NULL));
    assert_file(1234, 5678, 0664);

    /* A stranger's group does not get the old group's rights. */
    cr_assert(setegid(4321) == 0 && seteuid(4321) == 0);
    const lodge_status status = lodge_save("file", tables, NULL);
    cr_assert(seteuid(0) == 0);
    assert_ok(status);
    assert_file(4321, 4321, 0644);
}

/* In Linux's format: the owner, user 77, the group, the mask and others. */
static const struct {
    uint32_t version;
    struct {
        uint16_t tag, rights;
        uint32_t id;
    } entries[5];
} acl = {2, {{1, 6, ~0U}, {2, 6, 77}, {4, 0, ~0U}, {0x10, 6, ~0U}, {0x20, 0, ~0U}}};

Test(access, an_acl_is_kept_and_none_is_gained) {
    char found[sizeof acl];
    if (setxattr(".", "system.posix_acl_default", &acl, sizeof acl, 0) != 0)
        cr_skip_test("needs a file system with ACLs");
    assert_ok(lodge_save("file", tables, NULL));
    cr_assert(getxattr("file", "system.posix_acl_access", found, sizeof found) < 0);

    cr_assert(removexattr(".", "system.posix_acl_default") == 0);
    cr_assert(setxattr("file", "system.posix_acl_access", &acl, sizeof acl, 0) == 0);
    assert_ok(lodge_save("file", tables, NULL));
    cr_assert(getxattr("file", "system.posix_acl_access", found, sizeof found) == sizeof found);
    cr_assert_arr_eq(found, &acl, sizeof acl);
}

Test(access, a_descriptors_path_is_refused_and_its_file_is_untouched) {
    write_file("log", "kept", 4);
    const int log = open("log", O_WRONLY | O_APPEND | O_CLOEXEC);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", log);
    cr_assert(symlink(path, "link") == 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "it names a descriptor", lodge_save(path, tables, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "it names a descriptor", lodge_save("link", tables, NULL));
    cr_assert(file_holds("log", (byte_string){(unsigned char *)"kept", 4}));
    close(log);
}

static size_t data_bytes(void) {
    FILE *status = fopen("/proc/self/status", "re");
    cr_assert(status);
    size_t bytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmData:", 7) == 0)
            bytes = strtoull(line + 7, NULL, 10) * 1024;
    (void)fclose(status);
    return bytes;
}

Test(access, a_file_counts_against_the_data_limit_only_once_it_is_edited) {
    const size_t bytes = (size_t)32 << 20;
    Reals_host_value building;
    Reals_sealed reals;
    assert_ok(lodge_create(Reals, &building, NULL));
    assert_ok(lodge_resize(building, bytes / sizeof(double)));
    assert_ok(lodge_seal(&reals, &building));
    assert_ok(lodge_save("file", reals, NULL));
    lodge_free(&reals);

    struct rlimit old;
    Reals_host_span span;
    cr_assert(getrlimit(RLIMIT_DATA, &old) == 0);
    cr_assert(setrlimit(RLIMIT_DATA, &(struct rlimit){data_bytes() + bytes / 2, old.rlim_max}) ==
              0);
    assert_ok(lodge_open(Reals, &reals, "file", &(lodge_image_options){.thread_count = 1}));
    const lodge_status status = lodge_edit(&span, reals, lodge_range(Reals, 0, 1));
    cr_assert(setrlimit(RLIMIT_DATA, &old) == 0);
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "within the data limit", status);
    assert_ok(lodge_edit(&span, reals, lodge_range(Reals, 0, 1)));
    *lodge_data(span) = 1;
    lodge_free(&reals);
}
