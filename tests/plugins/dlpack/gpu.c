#include "support/support.h"
#include "support/tables.h"

#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>

Test(dlpack_gpu, a_mirror_is_a_gpu_tensor_of_the_same_values) {
    const lodge_stream stream = open_gpu();
    Tables_sealed tables;
    Tables_mirror mirror;
    assert_ok(make_tables(&tables, 3, NULL));
    assert_ok(lodge_mirror(&mirror, tables, stream));

    DLManagedTensorVersioned *tensor;
    assert_ok(lodge_dlpack_export(&tensor, lodge_untyped(mirror.temperatures), NULL));
    lodge_identity identity;
    assert_ok(lodge_backend_identify(&identity, stream.backend));
    cr_assert_eq(tensor->dl_tensor.device.device_type,
                 identity.runtime == LODGE_RUNTIME_HIP ? kDLROCM : kDLCUDA);
    cr_assert_eq(tensor->dl_tensor.device.device_id, 0);
    float kelvin[3];
    assert_ok(lodge_memory_download(kelvin, tensor->dl_tensor.data, sizeof kelvin, stream));
    assert_ok(lodge_stream_wait(stream));
    cr_assert(kelvin[0] == 300 && kelvin[1] == 301 && kelvin[2] == 302);

    tensor->deleter(tensor);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}
