#include "dirty.h"

#include "array.h"

enum {
    GRANULE_BYTES = LODGE_BLOCK_ALIGNMENT, /* so that no granule spans two collections */
    GRANULES_PER_WORD = 64,
    WHOLE_COPY_FRACTION = 3 /* scattered bytes cross the link at about a third of its speed */
};

static bool add_granule(dirty_set *dirty, size_t granule, size_t limit) {
    uint64_t *word = &dirty->granules[granule / GRANULES_PER_WORD];
    const uint64_t bit = (uint64_t)1 << granule % GRANULES_PER_WORD;
    if (*word & bit)
        return true;
    *word |= bit;

    const size_t offset = granule * GRANULE_BYTES;
    const size_t bytes = limit - offset < GRANULE_BYTES ? limit - offset : GRANULE_BYTES;
    dirty->bytes += bytes;
    if (dirty->run_count > 0) {
        lodge_run *last = &dirty->runs[dirty->run_count - 1];
        if (last->offset + last->bytes == offset) {
            last->bytes += bytes;
            return true;
        }
    }
    if (!array_make_room(&dirty->runs, &dirty->run_capacity, dirty->run_count, sizeof *dirty->runs))
        return false;
    dirty->runs[dirty->run_count++] = (lodge_run){offset, bytes};
    return true;
}

static bool add_granules(dirty_set *dirty, lodge_run run, size_t limit, size_t block_bytes) {
    if (run.bytes > block_bytes / WHOLE_COPY_FRACTION)
        return false;
    if (!dirty->granules)
        dirty->granules =
            calloc(block_bytes / GRANULE_BYTES / GRANULES_PER_WORD + 1, sizeof *dirty->granules);
    if (!dirty->granules)
        return false;
    for (size_t granule = run.offset / GRANULE_BYTES;
         granule * GRANULE_BYTES < run.offset + run.bytes; ++granule)
        if (!add_granule(dirty, granule, limit))
            return false;
    return dirty->bytes <= block_bytes / WHOLE_COPY_FRACTION;
}

void dirty_add(dirty_set *dirty, lodge_run run, size_t limit, size_t block_bytes) {
    if (dirty->is_everything || add_granules(dirty, run, limit, block_bytes))
        return;
    dirty_destroy(dirty);
    dirty->is_everything = true;
}

/* Every set bit lies in a run, so whole words can be cleared. */
void dirty_clear(dirty_set *dirty) {
    const size_t bytes_per_word = (size_t)GRANULE_BYTES * GRANULES_PER_WORD;
    for (size_t index = 0; index < dirty->run_count; ++index) {
        const lodge_run run = dirty->runs[index];
        for (size_t word = run.offset / bytes_per_word;
             word * bytes_per_word < run.offset + run.bytes; ++word)
            dirty->granules[word] = 0;
    }
    dirty->run_count = dirty->bytes = 0;
    dirty->is_everything = false;
}

void dirty_destroy(dirty_set *dirty) {
    free(dirty->granules);
    free(dirty->runs);
    *dirty = (dirty_set){0};
}
