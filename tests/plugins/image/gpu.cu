#include "files.h"
#include "support/weigh.cuh"

TestSuite(image_gpu, .init = enter_new_folder, .fini = remove_folder);

static Tables_sealed save_and_open(unsigned count) {
    Tables_sealed tables;
    assert_ok(make_tables(&tables, count, nullptr));
    assert_ok(lodge_save("tables", tables, nullptr));
    lodge_free(&tables);
    assert_ok(lodge_open(Tables, &tables, "tables", nullptr));
    return tables;
}

Test(image_gpu, mapped_files_mirror_directly_and_through_staging) {
    const lodge_stream stream = open_gpu();
    for (const unsigned count : {100U, 600000U}) {
        Tables_sealed tables = save_and_open(count);
        Tables_mirror mirror;
        assert_ok(lodge_mirror_async(&mirror, tables, stream));
        lodge_free(&tables);
        assert_ok(check_on_gpu(mirror, count, stream));
        lodge_free(&mirror);
    }
    close_device(stream);
}
