/* The stories of tensors, structures of arrays and fills. */
#include "story.h"

#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>
#include <lodge/fill/fill.h>
#include <lodge/soa/soa.h>

#define POINT_FIELDS(X) X(int, charge) X(float, position, [3])
LODGE_RECORD(Point, POINT_FIELDS);
LODGE_SOA(Points, Point, POINT_FIELDS);
LODGE_KEYED_COLLECTION(PointRecords, Point, Points);

enum {
    COUNT = 5
};

static void count_release(void *releases) { ++*(int *)releases; }

static void lend_tensors(void) {
    PointRecords_device_value records;
    DLManagedTensorVersioned *tensor;
    DLManagedTensor *legacy;
    int releases = 0;
    const lodge_dlpack_options options = {"position", count_release, &releases};
    insist(lodge_create_state(PointRecords, &records, stream, COUNT));
    insist(lodge_dlpack_export(&tensor, lodge_untyped(records), &options));
    insist(lodge_dlpack_export_legacy(&legacy, lodge_untyped(records), &options));
    cr_assert(tensor->dl_tensor.shape[0] == COUNT && legacy->dl_tensor.shape[1] == 3);
    tensor->deleter(tensor);
    legacy->deleter(legacy);
    cr_assert_eq(releases, 2);
    lodge_free(&records);
}

/* Kernels need the simulated device itself. */
static void fill_and_convert(void) {
    lodge_backend *device;
    lodge_stream queue;
    Points_device_value points;
    PointRecords_device_value records;
    Point copies[COUNT];
    insist(lodge_simulated_open(&device, NULL));
    insist(lodge_stream_create(&queue, device));
    insist(lodge_create_state(Points, &points, queue, (Points_sizes){.every = COUNT}));
    insist(lodge_create_state(PointRecords, &records, queue, COUNT));
    insist(lodge_fill_sequence(points.charge, queue, 10, 2));
    insist(lodge_fill(points.position, queue, 1.5F));
    insist(lodge_soa_to_records(Points, records, lodge_frozen_view(points), lodge_ids(records),
                                queue));
    insist(lodge_download_items(copies, records, lodge_ids(records)));
    for (int place = 0; place < COUNT; ++place)
        cr_assert(copies[place].charge == 10 + 2 * place && copies[place].position[2] == 1.5F);
    lodge_free(&records);
    lodge_free(&points);
    lodge_stream_destroy(queue);
    cr_assert_eq(lodge_backend_measure(device).bytes_in_use, 0);
    lodge_backend_close(device);
}

Test(faults, lending_tensors) { fail_each_operation_of(lend_tensors); }
Test(faults, filling_and_converting) { fail_each_operation_of(fill_and_convert); }
