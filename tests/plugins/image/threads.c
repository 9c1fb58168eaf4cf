/* Several threads save one group to one path and open it, each with workers of its own. Whichever
 * file a thread finds there must be whole. A plain program, for ThreadSanitizer. */
#include "support/tables.h"

#include <lodge/arena/parallel.h>
#include <lodge/image/image.h>

enum {
    COUNT = 70000 /* three chunks */
};

static const char path[] = "threads.lodge";

static lodge_status save_and_open(void *context, unsigned worker) {
    const Tables_sealed *tables = context;
    const lodge_image_options options = {.thread_count = 3};
    Tables_sealed opened;
    LODGE_TRY(lodge_save(path, *tables, &options));
    LODGE_TRY(lodge_open(Tables, &opened, path, &options));
    const unsigned number = COUNT - 1 - worker;
    const double weight = weigh(lodge_view(opened), lodge_id(Materials, number));
    lodge_free(&opened);
    return weight == expected_weight(number)
               ? lodge_ok()
               : lodge_fail(LODGE_ERROR_CONTENTS, "material %u has the wrong weight", number);
}

int main(void) {
    Tables_sealed tables = {0};
    lodge_status status = make_tables(&tables, COUNT, NULL);
    if (status.code == LODGE_OK)
        status = lodge_run_in_parallel(3, save_and_open, &tables);
    lodge_free(&tables);
    (void)remove(path);
    puts(status.message);
    return status.code != LODGE_OK;
}
