/* The shared groups that this process holds. Sharing asks about them, to tell a group that is being
 * replaced from one that the program has moved elsewhere. */
#include "internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t holdings_lock = PTHREAD_MUTEX_INITIALIZER;
static struct holding *holdings;

int64_t holding_new_number(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int64_t origin[] = {getpid(), now.tv_sec, now.tv_nsec};
    return (int64_t)(fingerprint_bytes(origin, sizeof origin) >> 1 | 1);
}

void holding_record(struct holding *holding, const lodge_member *root, int64_t number) {
    holding->root = root;
    holding->number = number;
    pthread_mutex_lock(&holdings_lock);
    holding->next = holdings;
    holdings = holding;
    pthread_mutex_unlock(&holdings_lock);
}

void holding_release(void *holding) {
    struct holding *released = holding;
    if (!released)
        return;
    pthread_mutex_lock(&holdings_lock);
    struct holding **link = &holdings;
    while (*link && *link != released)
        link = &(*link)->next;
    if (*link)
        *link = released->next;
    pthread_mutex_unlock(&holdings_lock);
    window_close(&released->window);
    free(released);
}

/* The number of the holding that has either `root` or `number`, or 0. */
static int64_t find_holding(const lodge_member *root, int64_t number) {
    pthread_mutex_lock(&holdings_lock);
    const struct holding *holding = holdings;
    while (holding && holding->root != root && holding->number != number)
        holding = holding->next;
    const int64_t found = holding ? holding->number : 0;
    pthread_mutex_unlock(&holdings_lock);
    return found;
}

int64_t holding_number_of(const lodge_member *root) { return find_holding(root, 0); }

bool holding_exists(int64_t number) { return find_holding(NULL, number) != 0; }
