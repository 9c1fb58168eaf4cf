#include "kalman.hpp"

static lodge_status run(Fits_host_value *before, Fits_host_value *after) {
    LODGE_TRY(make_fits(before));
    LODGE_TRY(lodge_create(Fits, after, nullptr));
    LODGE_TRY(lodge_resize(*after, fit_count));
    for (const Fits_id id : lodge_ids(*before))
        update(lodge_reference(*after), lodge_view(*before), id);
    return check_fits(lodge_view(*after));
}

int main() {
    Fits_host_value before{}, after{};
    const lodge_status status = run(&before, &after);
    lodge_free(&after);
    lodge_free(&before);
    (void)fputs(status.message, stderr);
    return status.code != LODGE_OK;
}
