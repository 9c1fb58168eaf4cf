/* What the host does with a stack between rounds of takes. */
#include <lodge/stack/stack.h>

static const lodge_bounds all_counts = {0, LODGE_STACK_COUNTS_};

lodge_field lodge_stack_describe_(lodge_arena *scratch, size_t offset) {
    lodge_field counts = lodge_describe_field(lodge_declaration(lodge_stack_counts)(scratch),
                                              "counts", offset, 1, 1);
    counts.fixed_size = LODGE_STACK_COUNTS_;
    return counts;
}

static lodge_member *items_of(lodge_member *stack) { return stack + 1; }

static lodge_member *counts_of(lodge_member *stack) {
    return lodge_store_describe(stack).root + stack->entry->end - 1;
}

lodge_status lodge_stack_measure_(lodge_stack_usage *usage, lodge_member *stack) {
    if (!stack)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot measure a stack that is empty or freed");
    uint64_t counts[LODGE_STACK_COUNTS_];
    LODGE_TRY(lodge_member_download(counts, counts_of(stack), all_counts));
    const uint64_t demand = counts[LODGE_STACK_DEMAND_];
    const size_t capacity = items_of(stack)->extent.size;
    *usage = (lodge_stack_usage){
        .size = lodge_stack_taken_(demand, counts[LODGE_STACK_GRANTED_], capacity).count,
        .capacity = capacity,
        .needed = demand & ~LODGE_STACK_OVERFLOWED_,
        .overflowed = demand > capacity};
    return lodge_ok();
}

lodge_status lodge_stack_grow_(lodge_member *stack) {
    lodge_stack_usage usage = {0};
    LODGE_TRY(lodge_stack_measure_(&usage, stack));
    if (!usage.overflowed)
        return lodge_ok();
    if (usage.needed > usage.capacity)
        LODGE_TRY(lodge_member_resize(items_of(stack), &usage.needed, true));
    const uint64_t counts[LODGE_STACK_COUNTS_] = {[LODGE_STACK_DEMAND_] = usage.size};
    return lodge_member_upload(counts_of(stack), all_counts, counts);
}
