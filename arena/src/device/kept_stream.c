/* Streams that owners and arenas keep. */
#include <lodge/arena/detail/kept_stream.h>

kept_stream kept_stream_take(lodge_stream stream) {
    lodge_backend_retain(stream.backend);
    return (kept_stream){.given = stream};
}

void kept_stream_drop(kept_stream *kept) {
    lodge_backend_close(kept->given.backend);
    *kept = (kept_stream){0};
}

lodge_stream kept_stream_here(const kept_stream *kept) { return kept->given; }

bool kept_stream_is(const kept_stream *kept, lodge_stream stream) {
    return kept->given.backend == stream.backend && kept->given.handle == stream.handle;
}

bool kept_stream_is_lost(const kept_stream *kept) { return kept->epoch != 0; }

lodge_status kept_stream_check_ready(const kept_stream *kept, const char *action) {
    return lodge_stream_check_ready(kept_stream_here(kept), action);
}
