// Kernels whose PTX device_code.py reads. A name ends in the loads that it must make: `_makes_3x4`
// is three read-only loads of four bytes, and `_makes_plain` is loads of which none is read-only.
#include <lodge/lodge.h>

enum Phase {
    SOLID,
    GAS
};
enum class Small : unsigned char {
    FIRST
};
struct Opaque {
    short values[3];
};

LODGE_KEY(Narrow);
LODGE_KEY64(Wide);
LODGE_QUANTITY(Energy, double, "MeV");
LODGE_ARRAY(Matrix, float, [4][4]);
LODGE_ARRAY(Triple, char, [3]);
#define PAIR_FIELDS(X) X(Energy, energy) X(Narrow_range, items) X(double, weight)
LODGE_RECORD(Pair, PAIR_FIELDS);
#define NODE_FIELDS(X) \
    X(Matrix, matrix) X(float, low, [3]) X(Narrow_id, id) X(Pair, pair) X(int2, tag)
LODGE_RECORD(Node, NODE_FIELDS);

#define KERNEL extern "C" __global__ void
#define ELEMENT(Name, Type, loads)                                                      \
    LODGE_KEYED_COLLECTION(Name, Type, Narrow);                                         \
    KERNEL Name##_by_id_makes_##loads(Type *out, Name##_device_const_reference view) {  \
        out[threadIdx.x] = view[Narrow_id{threadIdx.x}];                                \
    }                                                                                   \
    KERNEL Name##_by_iterator_makes_##loads(Type *out, Name##_device_const_span span) { \
        out[threadIdx.x] = *(span.begin() + threadIdx.x);                               \
    }                                                                                   \
    KERNEL Name##_borrowed_makes_##loads(Type *out, lodge::ldg_span<const Type> span) { \
        out[threadIdx.x] = span[threadIdx.x];                                           \
    }                                                                                   \
    KERNEL Name##_mutable_makes_plain(Type *out, Name##_device_reference view) {        \
        out[threadIdx.x] = view[Narrow_id{threadIdx.x}];                                \
    }

ELEMENT(Bools, bool, 1x1)
ELEMENT(Chars, char, 1x1)
ELEMENT(Shorts, short, 1x2)
ELEMENT(Ints, int, 1x4)
ELEMENT(Longs, uint64_t, 1x8)
ELEMENT(Floats, float, 1x4)
ELEMENT(Doubles, double, 1x8)
ELEMENT(Phases, Phase, 1x4)
ELEMENT(Smalls, Small, 1x1)
ELEMENT(Ids, Narrow_id, 1x4)
ELEMENT(WideIds, Wide_id, 1x8)
ELEMENT(Ranges, Narrow_range, 1x8)
ELEMENT(WideRanges, Wide_range, 1x16)
ELEMENT(Energies, Energy, 1x8)
ELEMENT(Float2s, float2, 1x8)
ELEMENT(Float3s, float3, 1x8_1x4)
ELEMENT(Float4s, float4, 1x16)
ELEMENT(Double2s, double2, 1x16)
ELEMENT(Uchar4s, uchar4, 1x4)
ELEMENT(Opaques, Opaque, 3x2)
ELEMENT(Triples, Triple, 3x1)
ELEMENT(Matrices, Matrix, 4x16)
ELEMENT(Pairs, Pair, 3x8)
ELEMENT(Nodes, Node, 7x16)

#define MEMBER(name, Type, member, loads)                                               \
    KERNEL member_##name##_makes_##loads(Type *out, Nodes_device_const_reference nodes, \
                                         [[maybe_unused]] int axis) {                   \
        *out = lodge_at_member(nodes, Narrow_id{threadIdx.x}, member);                  \
    }

MEMBER(id, Narrow_id, id, 1x4)
MEMBER(nested, Energy, pair.energy, 1x8)
MEMBER(range, Narrow_range, pair.items, 1x8)
MEMBER(record, Pair, pair, 3x8)
MEMBER(matrix, Matrix, matrix, 4x16)
MEMBER(indexed_at_run_time, float, low[axis], 1x4)

struct __attribute__((packed)) Packed {
    short first;
    double number;
    char spare[6];
};
LODGE_KEYED_COLLECTION(Packeds, Packed, Narrow);

KERNEL member_packed_makes_4x2(double *out, Packeds_device_const_reference view) {
    *out = lodge_at_member(view, Narrow_id{threadIdx.x}, number);
}

KERNEL span_ends_makes_2x8(double *out, Doubles_device_const_reference view, Narrow_range range) {
    *out = view[range].front() + view[range].subspan(1).back();
}

KERNEL pointer_to_item_makes_plain(float *out, Nodes_device_const_reference nodes, int row) {
    const Node &node = *lodge_pointer_to(nodes, Narrow_id{threadIdx.x});
    *out = node.matrix.values[row][threadIdx.y];
}

KERNEL pointer_makes_1x8(double *out, const double *item) { *out = lodge_ldg(item); }

#define GROUP(X) X(Floats, floats) X(Doubles, doubles)
LODGE_GROUP(Group, GROUP);

KERNEL group_makes_1x8(double *out, Group_device_const_reference group) {
    *out = lodge_at(group.doubles, Narrow_id{threadIdx.x});
}
