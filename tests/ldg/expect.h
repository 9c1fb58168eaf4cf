#ifndef LODGE_TESTS_LDG_EXPECT_H
#define LODGE_TESTS_LDG_EXPECT_H

/* An assertion that works in a kernel: the enclosing function returns the line that failed. */
#define EXPECT(...)          \
    do {                     \
        if (!(__VA_ARGS__))  \
            return __LINE__; \
    } while (0)

#endif
