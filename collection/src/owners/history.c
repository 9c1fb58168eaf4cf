#include "history.h"

#include "../pass_on.h"

#include <lodge/arena/detail/kept_stream.h>

#include <pthread.h>

enum {
    FEW_COPIES = 4 /* not worth asking whether they are done */
};

/* A copy that may still be reading the block. */
struct history_copy {
    struct history_copy *next;
    lodge_event event;
    kept_stream stream; /* stands in for an event that could not be recorded */
    char scratch[];
};

struct history {
    atomic_size_t references;
    pthread_mutex_t lock;
    struct history_follower *followers;
    struct history_copy *copies;
    size_t copy_count, unfinished_count; /* now, and when they were last asked */
};

struct history *history_create(void) {
    struct history *history = malloc(sizeof *history);
    if (history)
        *history = (struct history){.references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return history;
}

void history_release(struct history *history) {
    if (atomic_fetch_sub(&history->references, 1) > 1)
        return;
    pthread_mutex_destroy(&history->lock);
    free(history);
}

/* ---- Followers ---- */

void history_follow(struct history_follower *follower, struct history *history) {
    atomic_fetch_add(&history->references, 1);
    pthread_mutex_lock(&history->lock);
    follower->history = history;
    follower->next = history->followers;
    follower->link = &history->followers;
    if (follower->next)
        follower->next->link = &follower->next;
    history->followers = follower;
    pthread_mutex_unlock(&history->lock);
}

void history_stop_following(struct history_follower *follower) {
    struct history *history = follower->history;
    if (!history)
        return;
    pthread_mutex_lock(&history->lock);
    *follower->link = follower->next;
    if (follower->next)
        follower->next->link = follower->link;
    pthread_mutex_unlock(&history->lock);
    history_release(history);
    dirty_destroy(&follower->dirty);
}

void history_mark_edit(struct history *history, const struct block *block,
                       const lodge_member *collection, lodge_bounds bounds) {
    const char *start = block->memory.read_address;
    const size_t bytes = bounds.count * collection->entry->item_size;
    const size_t limit =
        block_offset_of(block, collection) + columns_span(collection, collection->extent.size);
    pthread_mutex_lock(&history->lock);
    for (struct history_follower *each = history->followers; each; each = each->next) {
        each->is_stale = true;
        for (size_t plane = 0; plane < collection->entry->planes; ++plane) {
            const size_t offset = (size_t)(columns_item(collection, plane, bounds.first) - start);
            dirty_add(&each->dirty, (lodge_run){offset, bytes}, limit, block->bytes);
        }
    }
    pthread_mutex_unlock(&history->lock);
}

void history_mark_all_stale(struct history *history) {
    pthread_mutex_lock(&history->lock);
    for (struct history_follower *each = history->followers; each; each = each->next)
        each->is_stale = true;
    pthread_mutex_unlock(&history->lock);
}

/* ---- Copies in flight ---- */

static bool has_event(const struct history_copy *copy) { return !copy->stream.given.backend; }

/* A reset of the device ends all of its work. */
static bool is_over(const struct history_copy *copy) {
    return has_event(copy) ? lodge_event_is_done(copy->event) : kept_stream_is_lost(&copy->stream);
}

static void forget_copy(struct history *history, struct history_copy **link) {
    struct history_copy *copy = *link;
    *link = copy->next;
    --history->copy_count;
    if (has_event(copy))
        lodge_event_release(copy->event);
    else
        kept_stream_drop(&copy->stream);
    free(copy);
}

/* Asks only once the list has doubled, so that each copy is asked about twice on average. */
static void forget_finished_copies(struct history *history) {
    if (history->copy_count < 2 * history->unfinished_count + FEW_COPIES)
        return;
    for (struct history_copy **link = &history->copies; *link;) {
        if (is_over(*link))
            forget_copy(history, link);
        else
            link = &(*link)->next;
    }
    history->unfinished_count = history->copy_count;
}

static void remember_copy(struct history *history, struct history_copy *copy, lodge_stream stream) {
    copy->stream = (kept_stream){0};
    if (lodge_event_record(&copy->event, stream).code != LODGE_OK)
        copy->stream = kept_stream_take(stream);
    pthread_mutex_lock(&history->lock);
    forget_finished_copies(history);
    copy->next = history->copies;
    history->copies = copy;
    ++history->copy_count;
    pthread_mutex_unlock(&history->lock);
}

struct history_copy *history_begin_copy(size_t scratch_bytes) {
    return malloc(sizeof(struct history_copy) + scratch_bytes);
}

char *history_copy_scratch(struct history_copy *copy) { return copy->scratch; }

lodge_status history_end_copy(struct history *history, struct history_copy *copy,
                              lodge_stream stream, bool wait) {
    const lodge_status status = wait ? lodge_stream_wait(stream) : lodge_ok();
    if (wait && status.code == LODGE_OK)
        free(copy);
    else
        remember_copy(history, copy, stream);
    return pass_on(&status);
}

lodge_status history_wait_for_copies(struct history *history) {
    lodge_status status = lodge_ok();
    pthread_mutex_lock(&history->lock);
    for (struct history_copy **link = &history->copies; *link;) {
        const struct history_copy *copy = *link;
        const lodge_status waited = has_event(copy)
                                        ? lodge_event_wait(copy->event)
                                        : lodge_stream_wait(kept_stream_here(&copy->stream));
        lodge_keep_first_failure(&status, waited);
        if (waited.code == LODGE_OK || is_over(copy))
            forget_copy(history, link);
        else
            link = &(*link)->next;
    }
    history->unfinished_count = history->copy_count;
    pthread_mutex_unlock(&history->lock);
    return pass_on(&status);
}

bool history_has_copies(struct history *history) {
    pthread_mutex_lock(&history->lock);
    const bool has_copies = history->copies != NULL;
    pthread_mutex_unlock(&history->lock);
    return has_copies;
}
