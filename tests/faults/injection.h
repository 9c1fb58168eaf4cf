/* Makes the Nth fallible operation fail, once: a heap allocation, a thread start, or anything that
 * a device does. */
#ifndef LODGE_TESTS_INJECTION_H
#define LODGE_TESTS_INJECTION_H

#include <lodge/lodge.h>

void fail_operation(long number);
bool has_failed(void);
long live_allocations(void);

/* A simulated device whose operations take part. The caller closes it. */
lodge_status open_unreliable_device(lodge_backend **device);

#endif
