/* Host memory by whole pages, straight from the system. Only the core library uses this header.
 *
 * Unlike memory from a heap, a mapping changes size without being copied, and its pages go back to
 * the system as soon as it is unmapped. Each mapping is counted in the statistics of the built-in
 * host backend that it stands in for. */
#ifndef LODGE_ARENA_DETAIL_HOST_PAGES_H
#define LODGE_ARENA_DETAIL_HOST_PAGES_H

#include "../memory.h"

enum {
    HOST_HUGE_PAGE_BYTES = 2 << 20
};

/* Marks a large global array. The linker puts it behind the small variables, so that those
 * share the pages that loading has touched. It starts on a page, so no part of one is wasted. */
#define HOST_LARGE_ZEROED __attribute__((__common__, __aligned__(4096)))

/* Whether `backend` is built in. Its memory is then private and pageable: a page costs nothing
 * until it is touched, and may be discarded. */
bool host_pages_suit(const lodge_backend *backend);

/* The bytes in an ordinary page. */
size_t host_pages_size(void);

/* Maps `bytes` if `*mapping` is zeroed, and otherwise resizes it, which may move it. Huge pages
 * fill faster, but one touched byte makes a whole one resident. On failure nothing changes. */
lodge_status host_pages_map(lodge_memory *mapping, size_t bytes, bool wants_huge_pages,
                            lodge_backend *backend);
void host_pages_unmap(lodge_memory mapping, lodge_backend *backend);

/* Makes the pages of a range resident together, which takes two thirds of the time that a fault
 * for each does. Their contents stay. It is only a hint, so it cannot fail. */
void host_pages_populate(void *address, size_t bytes);

/* Gives back the pages that lie wholly in a range, of a mapping or of a built-in backend's memory.
 * They stay usable, but their contents are lost. */
void host_pages_discard(void *address, size_t bytes);

#endif
