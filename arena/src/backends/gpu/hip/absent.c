/* The parts of vendor.h that HIP lacks: read-only mappings, and a memory checker to speak to. */
#include "runtime.h"

/* clang-format off */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
vendor_error vendor_map_protected(lodge_memory *memory, int ordinal) { return hipErrorNotSupported; }
void vendor_unmap_protected(lodge_memory memory, int ordinal) {}
void vendor_mark_written(const void *address, const lodge_run *runs, size_t run_count) {}
vendor_watch *vendor_watch_start(lodge_memory memory) { return NULL; }
void vendor_watch_allow(vendor_watch *watch, lodge_run run) {}
void vendor_watch_forbid_from(vendor_watch *watch, size_t offset) {}
void vendor_watch_end(vendor_watch *watch, bool is_lost) {}
// NOLINTEND(misc-unused-parameters)
/* clang-format on */
