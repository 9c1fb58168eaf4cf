/* A status has 512 bytes, and a function that returns a variable copies them all. Between vectors
 * and a mirror that would happen a dozen times, and take as long as setting up 20 tables. */
#ifndef LODGE_COLLECTION_SRC_PASS_ON_H
#define LODGE_COLLECTION_SRC_PASS_ON_H

#include <lodge/arena/status.h>

/* Gives `status`, and copies it only if it is a failure. */
static inline lodge_status pass_on(const lodge_status *status) {
    return status->code == LODGE_OK ? lodge_ok() : *status;
}

#endif
