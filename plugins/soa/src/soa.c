/* Describing columns, editing a plane, and converting between rows and records. */
#include "job.h"

#include <lodge/arena/device.h>

lodge_field lodge_soa_describe_(lodge_arena *scratch, const char *key, size_t id_size,
                                lodge_field element) {
    return lodge_describe_type(scratch, LODGE_KIND_COLLECTION, key, id_size, &element, 1);
}

lodge_status lodge_soa_edit_(lodge_extent *span, lodge_member *matrix, lodge_bounds bounds,
                             size_t row, size_t column) {
    if (!matrix)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot edit: the owner is empty or freed");
    const lodge_field *shape = matrix->entry->field;
    if (row >= shape->rows || column >= shape->columns)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: element (%zu, %zu) is out of bounds (%zu by %zu)",
                          matrix->entry->path, row, column, shape->rows, shape->columns);
    LODGE_TRY(lodge_member_edit(span, matrix, bounds));
    const size_t plane = column * shape->rows + row;
    span->data = lodge_offset_(span->data, plane * matrix->stride * matrix->entry->item_size);
    return lodge_ok();
}

static void convert_row(const void *untyped, size_t place) {
    const conversion_job *job = untyped;
    for (size_t number = 0; number < job->field_count; ++number)
        lodge_soa_move_(job->fields[number], job->rows.first + place,
                        job->records + place * job->record_size, job->to_records);
}

static lodge_status launch(const conversion_job *job, lodge_stream stream) {
    const lodge_kernel kernel = {.on_host = convert_row,
                                 .thread_count = job->rows.count,
                                 .on_gpu = launch_conversion,
                                 .arguments = job,
                                 .argument_bytes = sizeof *job};
    return lodge_blame("cannot convert", lodge_launch(stream, &kernel));
}

static lodge_status check_stream(lodge_stream stream, bool on_device) {
    const lodge_backend *backend = stream.backend;
    if (!backend || (lodge_backend_describe(backend)->kind == LODGE_DEVICE_MEMORY) != on_device)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot convert: %s memory needs a %s stream",
                          on_device ? "device" : "host", on_device ? "device's" : "host");
    return lodge_ok();
}

static lodge_status check_sizes(lodge_soa_conversion_ what, const lodge_extent *soa) {
    const lodge_bounds rows = what.rows;
    if (!what.records)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot convert: the records' owner is freed");
    if (rows.first > soa->size || rows.count > soa->size - rows.first)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "range %zu..%zu exceeds its size (%zu)", rows.first,
                          rows.first + rows.count, soa->size);
    if (rows.count != what.records->size)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot convert between %zu rows and %zu records",
                          rows.count, what.records->size);
    return lodge_ok();
}

lodge_status lodge_soa_convert_(lodge_soa_conversion_ what, size_t record_size,
                                const lodge_extent *soa, const lodge_soa_column_ *fields,
                                size_t field_count, lodge_stream stream) {
    LODGE_TRY(check_stream(stream, what.on_device));
    LODGE_TRY(check_sizes(what, soa));
    conversion_job job = {.records = what.records->data,
                          .record_size = record_size,
                          .rows = what.rows,
                          .to_records = what.to_records};
    for (size_t done = 0; what.rows.count && done < field_count; done += job.field_count) {
        job.field_count = lodge_smaller(field_count - done, FIELDS_PER_JOB);
        memcpy(job.fields, fields + done, job.field_count * sizeof *fields);
        LODGE_TRY(launch(&job, stream));
    }
    return lodge_ok();
}
