/* Every kind of declaration, and a call of most macros, for guests.py to put in odd surroundings.
 * No name here is short. */
LODGE_KEY64(Wide);
LODGE_QUANTITY(Energy, double, "MeV");
LODGE_ARRAY(Triple, float, [3]);
typedef struct Wrapper {
    double number;
} Wrapper;
LODGE_DESCRIBE_AS(Wrapper, Energy);
#define LODGE_TEST_FIELDS(EACH) EACH(Wrapper, energy) EACH(float, errors, [2][2])
LODGE_RECORD(Hit, LODGE_TEST_FIELDS);
LODGE_KEYED_COLLECTION(Records, Hit, Wide);
LODGE_COLLECTION(Reals, float);
LODGE_SOA(Hits, Hit, LODGE_TEST_FIELDS);
LODGE_FIXED_SOA(HitBlock, Hits, LODGE_TEST_FIELDS, 32);
LODGE_STACK(Bank, Reals);
#define LODGE_TEST_MEMBERS(EACH) \
    EACH(Records, records) EACH(Hits, hits) EACH(Bank, bank) EACH(LODGE_SCALAR(Triple), origin)
LODGE_GROUP(Event, LODGE_TEST_MEMBERS);
LODGE_TEMPLATE_GROUP(AnyEvent, LODGE_TEST_MEMBERS);
LODGE_LDG_SPAN(Floats, const float);
LODGE_SHAPE(Mesh, 2);

lodge_status use(float *total, Hit hit, Mesh mesh, Floats floats, lodge_stream queue) {
    Event_host_value building;
    Event_sealed finished;
    Event_mirror copy;
    LODGE_TRY(lodge_create(Event, &building, NULL));
    const Wide_id pushed = lodge_push(building.records, hit);
    const Hits_id added = lodge_soa_push(Hits, building.hits, hit);
    lodge_matrix_at(building.hits.errors, added, 0, 1) = lodge_cell(floats, mesh, 1, 1);
    LODGE_TRY(lodge_soa_to_records(Hits, building.records, building.hits, lodge_ids(building.hits),
                                   queue));
    LODGE_TRY(lodge_fill(building.bank.items, queue, 1.0F));
    lodge_for_each_id (each, lodge_stack_take(building.bank, 2))
        *total += lodge_at(building.bank.items, each);
    lodge_for_each (each, lodge_subspan(floats, 0, lodge_lower_bound(floats, 1.0F)))
        *total += lodge_get(each);
    LODGE_TRY(lodge_seal(&finished, &building));
    *total += lodge_at_member(lodge_view(finished).records, pushed, errors[1][1]);
    *total += lodge_pointer_to(finished.records, pushed)->errors[0][0];
    LODGE_TRY(lodge_mirror(&copy, finished, queue));
    LODGE_TRY(lodge_free(&copy));
    return lodge_free(&finished);
}
