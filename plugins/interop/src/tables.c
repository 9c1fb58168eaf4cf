/* Opening, mirroring and freeing. */
#include "tables.h"

#include <lodge/arena/gpu.h>
#include <lodge/image/image.h>

#include <stdlib.h>

/* Gives the caller `made` if `status` is a success, and otherwise frees what it has so far. */
static lodge_status hand_over(lodge_interop_tables **handle, lodge_interop_tables *made,
                              lodge_status status) {
    if (status.code == LODGE_OK)
        *handle = made;
    else
        (void)lodge_interop_free(made);
    return status;
}

lodge_status lodge_interop_open(lodge_interop_tables **tables, const char *file) {
    *tables = NULL;
    lodge_interop_tables *made = calloc(1, sizeof *made);
    if (!made)
        return lodge_out_of_host_memory("opening an image");
    return hand_over(tables, made, lodge_image_open(&made->root, NULL, file, NULL));
}

static lodge_status upload(lodge_interop_tables *mirror, lodge_member *sealed, int ordinal) {
    LODGE_TRY(lodge_gpu_open(&mirror->gpu, ordinal, NULL));
    LODGE_TRY(lodge_stream_create(&mirror->stream, mirror->gpu));
    return lodge_store_upload(&mirror->root, sealed, mirror->stream, true);
}

lodge_status lodge_interop_mirror(lodge_interop_tables **mirror, const lodge_interop_tables *tables,
                                  int ordinal) {
    *mirror = NULL;
    if (!tables || tables->gpu)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "only an open image can be mirrored");
    lodge_interop_tables *made = calloc(1, sizeof *made);
    if (!made)
        return lodge_out_of_host_memory("mirroring an image");
    return hand_over(mirror, made, upload(made, tables->root, ordinal));
}

lodge_status lodge_interop_free(lodge_interop_tables *tables) {
    lodge_status status = lodge_ok();
    if (!tables)
        return status;
    /* The caller's kernels may still be reading, on streams that cannot be known here. */
    if (tables->root && tables->gpu)
        status = lodge_backend_wait(tables->gpu);
    lodge_keep_first_failure(&status, lodge_store_free(tables->root));
    lodge_stream_destroy(tables->stream);
    lodge_backend_close(tables->gpu);
    free(tables);
    return status;
}
