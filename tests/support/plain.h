/* Assertions for the tests that cannot run under Criterion. */
#ifndef LODGE_TESTS_PLAIN_H
#define LODGE_TESTS_PLAIN_H

#include <lodge/lodge.h>

static inline void require_at(bool holds, const char *what, lodge_site site) {
    if (!holds)
        LODGE_STOP(site, "failed: %s", what);
}

static inline void require_ok_at(lodge_status status, lodge_site site) {
    require_at(status.code == LODGE_OK, status.message, site);
}

#define require(...) require_at(__VA_ARGS__, #__VA_ARGS__, LODGE_HERE)
#define require_ok(...) require_ok_at(__VA_ARGS__, LODGE_HERE)

#endif
