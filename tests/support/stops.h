/* Asserts that a mistake stops the program, with its message and the line that it is on. */
#ifndef LODGE_TESTS_STOPS_H
#define LODGE_TESTS_STOPS_H

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int childs_messages[2];

static inline bool is_the_child(void) {
    cr_assert_eq(pipe(childs_messages), 0);
    if (fork() != 0)
        return false;
    (void)signal(SIGABRT, SIG_DFL);
    return dup2(childs_messages[1], STDERR_FILENO) >= 0;
}

static inline void assert_child_said(const char *text, const char *file, int line) {
    char said[1024] = "", expected[1024];
    int status;
    close(childs_messages[1]);
    cr_assert(wait(&status) > 0 && read(childs_messages[0], said, sizeof said - 1) >= 0);
    close(childs_messages[0]);
    (void)snprintf(expected, sizeof expected, "%s:%d: lodge: %s\n", file, line, text);
    cr_assert_str_eq(said, expected);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

/* Makes the mistake in a child process. It must be reported as on `line`. */
#define assert_stops_at(line, mistake, text)     \
    do {                                         \
        if (is_the_child()) {                    \
            (void)(mistake);                     \
            _exit(0);                            \
        }                                        \
        assert_child_said(text, __FILE__, line); \
    } while (0)

/* Keep the call on one line: compilers disagree on the line of one that spans several. */
#define assert_stops(mistake, text) assert_stops_at(__LINE__, mistake, text)

#endif
