/* Frees a shared mirror without a collective call.
 *
 * The leader must keep its allocation until the other ranks have dropped their imports of it, and
 * they count themselves in a small window until then. Ranks usually free together, so the leader
 * waits a little. But another rank may first be waiting for the leader, in the program's own MPI
 * call. So the leader then abandons its stake, and a later call frees it. */
#include "internal.h"

#include <lodge/arena/device.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum {
    PATIENCE_MILLISECONDS = 2000,
    PAUSE_NANOSECONDS = 100000
};

static pthread_mutex_t abandoned_lock = PTHREAD_MUTEX_INITIALIZER;
static struct stake *abandoned_stakes;

static atomic_int *importers_of(const struct stake *stake) { return stake->tally.address; }

void stake_count_importer(struct stake *stake) {
    atomic_fetch_add(importers_of(stake), 1);
    stake->is_counted = true;
}

static bool is_needed_by_others(const struct stake *stake) {
    return stake->upload && importers_of(stake) && atomic_load(importers_of(stake)) > 0;
}

static void free_or_abandon(struct stake *stake) {
    if (is_needed_by_others(stake)) {
        pthread_mutex_lock(&abandoned_lock);
        stake->next = abandoned_stakes;
        abandoned_stakes = stake;
        pthread_mutex_unlock(&abandoned_lock);
        return;
    }
    (void)lodge_store_free(stake->upload);
    lodge_stream_destroy(stake->own_stream);
    window_close(&stake->tally);
    free(stake);
}

void stake_free_abandoned(void) {
    pthread_mutex_lock(&abandoned_lock);
    struct stake *stake = abandoned_stakes;
    abandoned_stakes = NULL;
    pthread_mutex_unlock(&abandoned_lock);
    while (stake) {
        struct stake *next = stake->next;
        free_or_abandon(stake);
        stake = next;
    }
}

static int64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void stake_release(void *stake) {
    struct stake *released = stake;
    if (!released)
        return;
    if (released->import)
        lodge_memory_drop_import(released->import, released->device);
    if (released->is_counted)
        atomic_fetch_sub(importers_of(released), 1);

    const int64_t deadline = milliseconds_now() + PATIENCE_MILLISECONDS;
    while (is_needed_by_others(released) && milliseconds_now() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    stake_free_abandoned();
    free_or_abandon(released);
}
