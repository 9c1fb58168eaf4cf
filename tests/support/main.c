/* Criterion's own main exits with 0 when every test skipped, or when a filter matched none. This
 * one tells CTest the difference, and closes with the counts that `./run test` adds up. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>

#include <stdio.h>

enum {
    EXIT_SKIPPED = 77
};

static size_t tests_passed;

ReportHook(POST_ALL)(struct criterion_global_stats *statistics) {
    tests_passed = statistics->tests_passed;
    printf("%zu passed, %zu failed, %zu skipped\n", tests_passed, statistics->tests_failed,
           statistics->tests_skipped);
}

int main(int argc, char **argv) {
    struct criterion_test_set *tests = criterion_initialize();
    int exit_code = EXIT_SUCCESS;
    if (criterion_handle_args(argc, argv, true))
        exit_code = !criterion_run_all_tests(tests) ? EXIT_FAILURE
                    : tests_passed == 0             ? EXIT_SKIPPED
                                                    : EXIT_SUCCESS;
    criterion_finalize(tests);
    return exit_code;
}
