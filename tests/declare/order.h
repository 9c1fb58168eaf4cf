/* Macros whose arguments move the collection that they act on, and types that are named as a local
 * variable might be. `SUITE` is the language. */
#include "support/support.h"

#include <lodge/soa/fixed.h>

/* Each has a size of its own, which no pointer or local of Lodge's shares. */
LODGE_ARRAY(row, int, [5]);
LODGE_ARRAY(site, int, [7]);
LODGE_ARRAY(view, int, [9]);
LODGE_ARRAY(scratch, int, [11]);
LODGE_ARRAY(block, int, [13]);
LODGE_ARRAY(what, int, [15]);
#define PLAIN_NAMES(X) X(row, a) X(site, b) X(view, c) X(scratch, d) X(block, e) X(what, f)
LODGE_RECORD(Named, PLAIN_NAMES);
LODGE_SOA(Nameds, Named, PLAIN_NAMES);
LODGE_FIXED_SOA(NamedBlock, Nameds, PLAIN_NAMES, 32);
LODGE_COLLECTION(NamedRecords, Named);

LODGE_KEY(Nodes);
#define NODE(X) X(int, number) X(Nodes_id, child) X(int, pair, [2])
LODGE_RECORD(Node, NODE);
LODGE_KEYED_SOA(Nodes, Node, NODE, Nodes);
LODGE_COLLECTION(Records, Node);

enum {
    ROUNDS = 3000 /* enough to move the items several times */
};

static Node node(int number, Nodes_id child) {
    const Node made = {number, child, {0, 0}};
    return made;
}

Test(SUITE, types_may_have_any_plain_name) {
    int numbers[sizeof(Named) / sizeof(int)];
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; ++index)
        numbers[index] = (int)index + 1;
    Named given;
    memcpy(&given, numbers, sizeof given);
    Nameds_host_value columns;
    NamedRecords_host_value records;
    assert_ok(lodge_create(Nameds, &columns, NULL));
    assert_ok(lodge_create(NamedRecords, &records, NULL));
    lodge_soa_push(Nameds, columns, given);
    const Nameds_id id = lodge_soa_push(Nameds, columns, given);
    cr_assert(lodge_at(columns.b, id).values[6] == 12 && lodge_at(columns.f, id).values[14] == 60);

    lodge_extend(records, 2);
    assert_ok(lodge_soa_to_records(Nameds, records, columns, lodge_ids(columns),
                                   lodge_default_stream(lodge_host_backend())));
    cr_assert(memcmp(&lodge_back(records), numbers, sizeof numbers) == 0);
    assert_ok(lodge_free(&columns));
    assert_ok(lodge_free(&records));
}

Test(SUITE, a_row_is_stored_where_the_columns_end_up) {
    Nodes_host_value nodes;
    assert_ok(lodge_create(Nodes, &nodes, NULL));
    const Node leaf = node(0, lodge_null(Nodes));
    const Nodes_id root = lodge_soa_push(Nodes, nodes, leaf);
    for (int round = 1; round < ROUNDS; ++round) {
        lodge_soa_set(Nodes, nodes, lodge_extend(nodes, 1).first, node(round, root));
        cr_assert_eq(lodge_back(nodes.number), round);
        lodge_soa_set(Nodes, nodes, root, node(round, lodge_soa_push(Nodes, nodes, leaf)));
        cr_assert_eq(lodge_front(nodes.number), round);
        lodge_vector_at(nodes.pair, lodge_extend(nodes, 1).first, 1) = round;
        cr_assert_eq(lodge_back(lodge_matrix_plane(nodes.pair, 1, 0)), round);
        const Node got =
            lodge_soa_get(Nodes, nodes, lodge_soa_push(Nodes, nodes, node(round, root)));
        cr_assert_eq(got.number, round);
    }
    assert_ok(lodge_free(&nodes));
}

/* Pushes `next` from inside another macro, and gives where that macro finds its number. */
static const int *push_and_find(Records_host_value all, Node next, int way) {
    switch (way) {
    case 0:
        return &lodge_at(all, lodge_push(all, next)).number;
    case 1:
        return &lodge_at_member(all, lodge_push(all, next), number);
    case 2:
        return &lodge_nth(all, lodge_push(all, next).index).number;
    case 3:
        return &lodge_nth_member(all, lodge_push(all, next).index, number);
    case 4:
        return &lodge_pointer_to(all, lodge_push(all, next))->number;
    default:
        return &lodge_data(lodge_subspan(all, lodge_push(all, next).index, 1))->number;
    }
}

Test(SUITE, an_item_is_found_where_the_collection_ends_up) {
    for (int way = 0; way < 6; ++way) {
        Records_host_value all;
        assert_ok(lodge_create(Records, &all, NULL));
        for (int round = 1; round < ROUNDS; ++round) {
            const int *found = push_and_find(all, node(round, lodge_null(Nodes)), way);
            cr_assert(found == &lodge_back(all).number, "way %d", way);
        }
        assert_ok(lodge_free(&all));
    }
}

LODGE_LDG_SPAN(Numbers, const int);

Test(SUITE, a_search_takes_a_bit_field_or_an_item) {
    static const int sorted[] = {-3, 1, 2, 5};
    const struct { int charge : 4; } particle = {2};
    Numbers numbers;
    cr_assert_eq(lodge_span_over(&numbers, sorted, 4), LODGE_ACCEPTED);
    cr_assert_eq(lodge_lower_bound(numbers, particle.charge), 2);
    cr_assert_eq(lodge_upper_bound(numbers, lodge_nth(numbers, 0)), 1);
}

Test(SUITE, a_conversion_refuses_a_copy_of_an_owner_that_has_been_sealed) {
    const lodge_stream host = lodge_default_stream(lodge_host_backend());
    Nodes_host_value nodes;
    Records_host_value records;
    Nodes_sealed sealed_nodes;
    Records_sealed sealed_records;
    assert_ok(lodge_create(Nodes, &nodes, NULL));
    assert_ok(lodge_create(Records, &records, NULL));
    const Nodes_host_value stale_nodes = nodes;
    const Records_host_value stale_records = records;
    const Nodes_range none = lodge_ids(nodes);
    assert_ok(lodge_seal(&sealed_nodes, &nodes));
    assert_fails(LODGE_ERROR_ARGUMENT, "Nodes: cannot convert",
                 lodge_soa_from_records(Nodes, stale_nodes, none, records, host));
    assert_ok(lodge_seal(&sealed_records, &records));
    assert_fails(LODGE_ERROR_ARGUMENT, "Records: cannot convert",
                 lodge_soa_to_records(Nodes, stale_records, sealed_nodes, none, host));
    assert_ok(lodge_free(&sealed_nodes));
    assert_ok(lodge_free(&sealed_records));
}
