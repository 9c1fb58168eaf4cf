// For NVRTC: the kinds of declaration that the suite has none of, as a program's header would hold
// them, with their host code.
#include <lodge/lodge.h>
#include <lodge/lookup/lookup.h>
#include <lodge/soa/fixed.h>
#include <lodge/stack/stack.h>

LODGE_KEY64(Wide);
LODGE_KEY(Boxes);
#define PHASES(X) X(SOLID) X(GAS, 7)
LODGE_ENUM(Phase, uint8_t, PHASES);
LODGE_COLLECTION(Reals, float);
#define SHAPES(X) X(Boxes, box) X(Reals, ball)
LODGE_TAGGED_ID(Shape, SHAPES);
#define HIT_FIELDS(X) \
    X(Phase, phase) X(Shape, shape) X(lodge_float16, charge) X(float, errors, [2][2])
LODGE_RECORD(Hit, HIT_FIELDS);
LODGE_KEYED_COLLECTION(Records, Hit, Wide);
LODGE_SOA(Hits, Hit, HIT_FIELDS);
LODGE_FIXED_SOA(HitBlock, Hits, HIT_FIELDS, 128);
LODGE_STACK(Bank, Reals);
LODGE_GRIDS(Grids, float);
LODGE_TEXT_MAPS(Names, Boxes);

#define EVENT(X) X(Records, records) X(Bank, bank) X(Grids, grids) X(Names, names)
LODGE_TEMPLATE_GROUP(AnyEvent, EVENT);
LODGE_GROUP_WITH_RULE(Event, EVENT, event) {
    return lodge_at(event.records, Wide_id{0}).phase == GAS
               ? lodge_ok()
               : lodge_fail(LODGE_ERROR_CONTENTS, "solid");
}

extern "C" __global__ void read_event(Event_device_const_reference event, uint32_t *numbers) {
    const Hit hit = event.records[Wide_id{threadIdx.x}];
    numbers[0] = hit.shape.visit([](auto id) { return id.index; });
    numbers[1] = lodge_find(event.grids, Grids_id{0}, hit.errors[1][0]).bin;
    numbers[2] = lodge_id_of_text(event.names, Names_id{0}, "box", 3).index;
}
