#include "behaviours.h"

int main(void) {
    Samples samples;
    fill_samples(&samples);
    return spans_index_and_slice(&samples) != 0 || bounds_agree_with_counting(&samples) != 0;
}
