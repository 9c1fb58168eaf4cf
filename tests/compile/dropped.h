/* Every macro that gives a status, one to a line, for dropped_status.py. */
#include "setting.h"

#if WITH_IMAGE
#include <lodge/image/image.h>
#endif
#ifdef __cplusplus
#include <lodge/lodge.hpp>
template class lodge::owner<Tables_sealed>;
#endif

LODGE_COLLECTION(Ids, Reals_id);
LODGE_KEYED_COLLECTION(HitRecords, Hit, Hits);

typedef struct others {
    Ids_host_value ids;
    HitRecords_host_value records;
    Hits_sealed hits;
    Hits_errors_plane_host_span plane;
    Hits_range rows;
    Bank_host_value bank;
    lodge_stack_usage usage;
    lodge_stripes stripes;
    Tables_sizes sizes;
    size_t count;
} others;

void drop_each(setting *the, others *our) {
    DROP lodge_create(Tables, &the->building, NULL);
    DROP lodge_create_state(Tables, &the->state, the->stream, our->sizes);
    DROP lodge_seal(&the->sealed, &the->building);
    DROP lodge_reopen(&the->building, &the->sealed);
    DROP lodge_free(&the->sealed);
    DROP lodge_assign(the->building, the->sealed);
    DROP lodge_check_against(our->ids, the->sealed);
    DROP lodge_check_all_ids(the->sealed);
    DROP lodge_start_with_null_ids(the->state);
    DROP lodge_take_status(the->building);
    DROP lodge_reserve(the->building, our->count);
    DROP lodge_reserve_each(the->building, our->sizes);
    DROP lodge_resize(the->building, our->count);
    DROP lodge_resize_each(the->building, our->sizes);
    DROP lodge_bytes_for(Tables, &our->count, our->sizes);
    DROP lodge_items_within(Tables, &our->count, 1000, our->sizes);
    DROP lodge_adopt(&the->host_reference.reals, the->doubles, 1);
    DROP lodge_mirror(&the->mirror, the->sealed, the->stream);
    DROP lodge_mirror_async(&the->mirror, the->sealed, the->stream);
    DROP lodge_upload(&the->state, the->building, the->stream);
    DROP lodge_download(&the->sealed, the->mirror, NULL);
    DROP lodge_download_items(the->doubles, the->state.reals, the->range);
    DROP lodge_upload_items(the->state.reals, the->range, the->doubles);
    DROP lodge_edit(&the->span, the->sealed.reals, the->range);
    DROP lodge_sync(the->mirror, the->sealed);
    DROP lodge_sync_async(the->mirror, the->sealed);
    DROP lodge_add_reader(the->mirror, the->stream);
    DROP lodge_remove_reader(the->mirror, the->stream);
    DROP lodge_handle(&the->mirror_handle, the->mirror);
    DROP lodge_fill(the->span, the->stream, 1.0);
    DROP lodge_fill_broadcast(the->span, the->stream, 1.0);
    DROP lodge_fill_sequence(the->span, the->stream, 1.0, 2.0);
    DROP lodge_fill_ids(our->ids, the->stream, the->id);
    DROP lodge_fill_striped(the->span, the->stream, our->stripes);
    DROP lodge_matrix_edit(&our->plane, our->hits.errors, our->rows, 0, 0);
    DROP lodge_soa_from_records(Hits, the->hits, our->rows, our->records, the->stream);
    DROP lodge_soa_to_records(Hits, our->records, the->hits, our->rows, the->stream);
    DROP lodge_stack_reset(our->bank, the->stream);
    DROP lodge_stack_measure(&our->usage, our->bank);
    DROP lodge_stack_grow(our->bank);
#if WITH_IMAGE
    DROP lodge_save("file", the->sealed, NULL);
    DROP lodge_open(Tables, &the->sealed, "file", NULL);
    DROP lodge_open_memory(Tables, &the->sealed, the->doubles, 0, NULL);
#endif
}
