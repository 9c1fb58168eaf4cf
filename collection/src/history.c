/* Which mirrors a sealed group has, and which copies are still reading it. */
#include "history.h"

#include <stdlib.h>

lodge_status start_history(struct lodge_store *sealed) {
    struct history *history = calloc(1, sizeof *history);
    if (!history)
        return lodge_out_of_host_memory(name_of(sealed));
    atomic_init(&history->references, 1);
    pthread_mutex_init(&history->lock, NULL);
    sealed->history = history;
    return lodge_ok();
}

static void release_history(struct history *history) {
    if (atomic_fetch_sub(&history->references, 1) > 1)
        return;
    pthread_mutex_destroy(&history->lock);
    free(history->copies);
    free(history->edits);
    free(history);
}

lodge_status wait_for_copies(struct lodge_store *sealed) {
    struct history *history = sealed->history;
    lodge_status status = lodge_ok();
    pthread_mutex_lock(&history->lock);
    while (history->copy_count) {
        const lodge_event copy = history->copies[--history->copy_count];
        lodge_keep_first_failure(&status, lodge_event_wait(copy));
        lodge_event_release(copy);
    }
    pthread_mutex_unlock(&history->lock);
    return lodge_blame(name_of(sealed), status);
}

void end_history(struct lodge_store *sealed, bool leaves_mirrors_stale) {
    struct history *history = sealed->history;
    if (!history)
        return;
    (void)wait_for_copies(sealed);
    pthread_mutex_lock(&history->lock);
    lodge_witness_expire(history->edit_witness, LODGE_EXPIRED_BY_SYNC, sealed->stream);
    for (struct follower *each = history->followers; each && leaves_mirrors_stale;
         each = each->next)
        each->is_stale = true;
    pthread_mutex_unlock(&history->lock);
    sealed->history = NULL;
    release_history(history);
}

lodge_status follow_history(struct lodge_store *mirror, struct lodge_store *sealed) {
    struct history *history = sealed->history;
    struct follower *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory");
    atomic_fetch_add(&history->references, 1);
    pthread_mutex_lock(&history->lock);
    *fresh = (struct follower){
        .history = history, .next = history->followers, .link = &history->followers};
    if (fresh->next)
        fresh->next->link = &fresh->next;
    history->followers = fresh;
    pthread_mutex_unlock(&history->lock);
    mirror->follower = fresh;
    return lodge_ok();
}

void stop_following(struct lodge_store *mirror) {
    struct follower *leaving = mirror->follower;
    if (!leaving)
        return;
    pthread_mutex_lock(&leaving->history->lock);
    *leaving->link = leaving->next;
    if (leaving->next)
        leaving->next->link = leaving->link;
    pthread_mutex_unlock(&leaving->history->lock);
    release_history(leaving->history);
    dirty_destroy(&leaving->dirty);
    free(leaving);
}

static void forget_finished_copies(struct history *history) {
    size_t kept = 0;
    for (size_t index = 0; index < history->copy_count; ++index) {
        if (lodge_event_is_done(history->copies[index]))
            lodge_event_release(history->copies[index]);
        else
            history->copies[kept++] = history->copies[index];
    }
    history->copy_count = kept;
}

static bool remember_copy(struct history *history, lodge_event copy) {
    pthread_mutex_lock(&history->lock);
    if (history->copy_count == history->copy_capacity)
        forget_finished_copies(history);
    const bool has_room =
        grow_array(&history->copies, &history->copy_capacity, history->copy_count, sizeof copy);
    if (has_room)
        history->copies[history->copy_count++] = copy;
    pthread_mutex_unlock(&history->lock);
    return has_room;
}

/* If the copy cannot be remembered, waiting for it is just as safe. */
lodge_status hold_source_until_copied(struct lodge_store *sealed, lodge_stream stream) {
    lodge_event copy;
    if (lodge_event_record(&copy, stream).code == LODGE_OK && remember_copy(sealed->history, copy))
        return lodge_ok();
    lodge_event_release(copy);
    return lodge_blame(name_of(sealed), lodge_stream_wait(stream));
}

bool lodge_store_is_stale(const lodge_member *mirror) {
    return mirror && mirror->store->follower && mirror->store->follower->is_stale;
}
