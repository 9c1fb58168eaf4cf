/** @file
 * N-dimensional indexing over a span, in C order: the last index varies fastest.
 *
 *     LODGE_SHAPE(Mesh, 3);
 *     const Mesh mesh = {{layers, rows, columns}};
 *     float density = lodge_cell(densities, mesh, layer, row, column);
 *
 * A wrong number of indexes does not compile, and a checked build tests each against its own
 * extent. Every macro evaluates each argument once. */
#ifndef LODGE_LDG_SHAPE_H
#define LODGE_LDG_SHAPE_H

#include "span.h"

/** Declares `struct { size_t extents[rank]; }`: a plain value, which can be an element too. */
#define LODGE_SHAPE(Name, rank) \
    typedef struct Name {       \
        size_t extents[rank];   \
    } Name

/** The number of cells; SIZE_MAX, which no span or collection can hold, if that overflows. */
#define lodge_cell_count(shape) lodge_cell_count_((shape).extents, LODGE_RANK_(shape))

/** The cell's position in a span. */
#define lodge_cell_index(shape, ...)                                                     \
    (LODGE_REQUIRE_(sizeof(LODGE_INDEXES_(__VA_ARGS__)) == sizeof((shape).extents),      \
                    "a cell needs one index for each dimension of its shape"),           \
     lodge_cell_index_((shape).extents, LODGE_INDEXES_(__VA_ARGS__), LODGE_RANK_(shape), \
                       LODGE_HERE))

/** The cell's item; assignable if the span is writable. */
#define lodge_cell(span, shape, ...) lodge_nth(span, lodge_cell_index(shape, __VA_ARGS__))

#define LODGE_RANK_(shape) (sizeof((shape).extents) / sizeof(size_t))

/* The indexes as an array that lasts until the statement ends. C++ has no compound literals. */
#ifdef __cplusplus
extern "C++" {
namespace lodge::detail {
template <size_t Rank> struct indexes { size_t values[Rank]; };
template <class... Index> LODGE_HOST_DEVICE indexes<sizeof...(Index)> indexes_of(Index... index) {
    static_assert(((std::is_integral_v<Index> || std::is_enum_v<Index>)&&...),
                  "a cell's indexes are integers");
    return {{static_cast<size_t>(index)...}};
}
} // namespace lodge::detail
}
#define LODGE_INDEXES_(...) ::lodge::detail::indexes_of(__VA_ARGS__).values
#else
#define LODGE_INDEXES_(...) ((const size_t[]){__VA_ARGS__})
#endif

LODGE_INLINE_ size_t lodge_cell_count_(const size_t *extents, size_t rank) {
    size_t count = 1;
    for (size_t axis = 0; axis < rank; ++axis)
        count =
            extents[axis] && count > SIZE_MAX / extents[axis] ? SIZE_MAX : count * extents[axis];
    return count;
}

LODGE_INLINE_ size_t lodge_cell_index_(const size_t *extents, const size_t *indexes, size_t rank,
                                       lodge_site site) {
    size_t position = 0;
    for (size_t axis = 0; axis < rank; ++axis) {
        if (LODGE_CHECKED && indexes[axis] >= extents[axis])
            LODGE_STOP(site, "index %lld is out of bounds in dimension %u (extent %llu)",
                       (long long)indexes[axis], (unsigned)axis, (unsigned long long)extents[axis]);
        position = position * extents[axis] + indexes[axis];
    }
    return position;
}

#endif
