/* Makes the Nth fallible operation fail, once: a heap allocation, a thread start, or anything that
 * a device does. */
#ifndef LODGE_TESTS_INJECTION_H
#define LODGE_TESTS_INJECTION_H

#include <lodge/lodge.h>

void fail_operation(long number);
bool has_failed(void);
long live_allocations(void);

/* From now on these fail in their turn too, though they seldom reach the heap: taking from an
 * arena, reserving, starting an edit, and `tsearch`, which allocates inside libc. */
void fail_rare_operations_too(void);

/* A simulated device whose operations take part. The caller closes it. */
lodge_status open_unreliable_device(lodge_backend **device);

#endif
