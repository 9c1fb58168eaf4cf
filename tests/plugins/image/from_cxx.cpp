#include "files.h"
#include "sample.h"

Test(cxx, writes_the_same_bytes_as_c_and_opens_them, .init = enter_new_folder,
     .fini = remove_folder) {
    Sample_sealed sample;
    assert_ok(make_sample(&sample, SAMPLE_COUNT));
    assert_ok(lodge_save("sample", sample, nullptr));
    const byte_string committed = read_file(VERSION_1_IMAGE);
    cr_assert(file_holds("sample", committed));
    lodge_free(&sample);

    assert_ok(lodge_open(Sample, &sample, VERSION_1_IMAGE, nullptr));
    cr_assert(weigh(lodge_view(sample).tables, Materials_id{3}) == expected_weight(3));
    lodge_free(&sample);
    assert_ok(lodge_open_memory(Sample, &sample, committed.data, committed.size, nullptr));
    lodge_free(&sample);
    free(committed.data);
}
