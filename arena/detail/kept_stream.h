/* A stream that an owner or an arena keeps beyond the call that was given it. Only the core library
 * uses this header.
 *
 * A bare lodge_stream is not enough to keep. Its backend may be closed and the stream destroyed
 * before the owner is freed, its handle may name another stream on another thread (as
 * cudaStreamPerThread does), and a reset of the device ends it. */
#ifndef LODGE_ARENA_DETAIL_KEPT_STREAM_H
#define LODGE_ARENA_DETAIL_KEPT_STREAM_H

#include "../stream.h"

typedef struct kept_stream {
    lodge_stream given; /* what to show the user; work is queued on `kept_stream_here` */
    uint64_t thread;    /* the thread that gave it, if its handle differs by thread; otherwise 0 */
    uint64_t epoch;     /* how often the device had been reset by then */
    struct created_stream *created; /* set if lodge_stream_create made it */
} kept_stream;

/* Keeps the stream and its backend alive until `kept_stream_drop`. Neither call fails or blocks,
 * except that the last drop destroys what the user has already let go of. */
kept_stream kept_stream_take(lodge_stream stream);
void kept_stream_drop(kept_stream *kept);

/* The stream on which the calling thread must queue work so that it is in order with the kept one.
 * If the device has been reset since, it is the backend's default stream. */
lodge_stream kept_stream_here(const kept_stream *kept);

/* Whether `stream`, as the calling thread means it, is the kept one. */
bool kept_stream_is(const kept_stream *kept, lodge_stream stream);

/* Whether the device has been reset since the stream was kept. All device memory from before is
 * then gone, witnesses included. It must not be touched, but is still released as usual. */
bool kept_stream_is_lost(const kept_stream *kept);

/* Like lodge_stream_check_ready, and also fails if the stream is lost. */
lodge_status kept_stream_check_ready(const kept_stream *kept, const char *action);

#endif
