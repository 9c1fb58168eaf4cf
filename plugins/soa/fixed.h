/* A structure of arrays with a compile-time stride: a plain struct, which can be embedded in
 * another, put in shared memory, or be the element of a collection.
 *
 *     LODGE_FIXED_SOA(TrackBlock, Tracks, TRACK_FIELDS, 32);
 *
 *     block.energy[i] = 1;
 *     lodge_fixed_at(block.covariance, i, 2, 3) = 0;
 */
#ifndef LODGE_SOA_FIXED_H
#define LODGE_SOA_FIXED_H

#include "soa.h"

/* Declares the struct `Name`, which holds `stride` rows of the LODGE_SOA `Soa` and is aligned to
 * 128 bytes. The stride must be a power of two that makes every plane a multiple of 128 bytes. */
#define LODGE_FIXED_SOA(Name, Soa, FIELDS, stride)                                          \
    static_assert((stride) > 0 && ((stride) & ((stride)-1)) == 0,                           \
                  #Name ": the stride must be a power of two");                             \
    LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_CHECK_, Soa##_row)                                  \
    LODGE_EACH_FIELD_(FIELDS, LODGE_FIXED_CHECK_, Name, stride)                             \
    typedef struct __attribute__((aligned(LODGE_BLOCK_ALIGNMENT))) Name {                   \
        LODGE_EACH_FIELD_(FIELDS, LODGE_FIXED_MEMBER_, stride)                              \
    } Name;                                                                                 \
    typedef Soa##_sealed Name##_soa_;                                                       \
    LODGE_INLINE_ lodge_refusal Name##_over_(void *view, const Name *block, bool for_ldg) { \
        const lodge_refusal refusal = lodge_fixed_admit_(block, for_ldg);                   \
        if (refusal != LODGE_ACCEPTED)                                                      \
            return refusal;                                                                 \
        LODGE_EACH_FIELD_(FIELDS, LODGE_FIXED_POINT_, Soa, stride)                          \
        return LODGE_ACCEPTED;                                                              \
    }                                                                                       \
    LODGE_DESCRIBE_STRUCT_(Name, LODGE_KIND_RECORD, #Name,                                  \
                           LODGE_EACH_FIELD_(FIELDS, LODGE_FIXED_DESCRIBE_, stride))

/* Element (row, column) of item `index` of an array field. A vector has one column. */
#define lodge_fixed_at(matrix, index, row, column) ((matrix)[column][row][index])

/* Points `*view`, a view of the `Soa`, at a fixed `Name` in the view's space, so that everything in
 * soa.h works on it. The view borrows `*block`. Returns a lodge_refusal, and leaves a refused view
 * unchanged. A const device view needs global memory, under the rule of `lodge_frozen_view`. */
#define lodge_fixed_view(Name, view, block)                                                    \
    (LODGE_REQUIRE_(LODGE_RELATIVES_(*(view), *(Name##_soa_ *)0) && !LODGE_IS_OWNER_(*(view)), \
                    "this is not a view of the columns that " #Name " holds"),                 \
     LODGE_REQUIRE_(LODGE_SAME_TYPE_(&*(block), (Name *)0)                                     \
                        ? !LODGE_FIXED_IS_LDG_(view)                                           \
                        : LODGE_SAME_TYPE_(&*(block), (const Name *)0) &&                      \
                              lodge_has_tag(*(view), LODGE_CONST_REFERENCE),                   \
                    "this needs a pointer to a " #Name ", const if the view is const"),        \
     Name##_over_(view, block, LODGE_FIXED_IS_LDG_(view)))

#define LODGE_FIXED_IS_LDG_(view) \
    (lodge_tags(*(view)) == (size_t)(LODGE_DEVICE | LODGE_CONST_REFERENCE))
#define LODGE_FIXED_PLANES_(dimensions) sizeof(char dimensions[1])

#define LODGE_FIXED_CHECK_(Name, stride, Type, name, ...)               \
    static_assert(sizeof(Type) * (stride) % LODGE_BLOCK_ALIGNMENT == 0, \
                  #Name "." #name ": a plane must be a multiple of 128 bytes");
#define LODGE_FIXED_MEMBER_(stride, Type, name, dimensions, shape) \
    Type name LODGE_FIXED_SHAPE_##shape##_(dimensions)[stride];
#define LODGE_FIXED_SHAPE_PLAIN_(dimensions)
#define LODGE_FIXED_SHAPE_MATRIX_(dimensions) \
    [LODGE_COLUMNS_OF_(dimensions)][LODGE_ROWS_OF_(dimensions)]
#define LODGE_FIXED_DESCRIBE_(stride, Type, name, dimensions, shape)                        \
    lodge_describe_field(LODGE_DESCRIBE_ELEMENT_(Type), #name, offsetof(lodge_self_, name), \
                         LODGE_FIXED_PLANES_(dimensions), stride),
#define LODGE_FIXED_POINT_(Soa, stride, Type, name, dimensions, shape)             \
    lodge_fixed_point_((char *)view + offsetof(Soa##_host_reference, name),        \
                       sizeof(Soa##_##name##_host_reference), block->name, stride, \
                       LODGE_FIXED_PLANES_(dimensions));

LODGE_INLINE_ lodge_refusal lodge_fixed_admit_(const void *block, bool for_ldg) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(block)); /* nvcc 13.0 can crash on `__isGlobal` of a pointer it has traced */
#endif
    lodge_extent unused;
    const lodge_refusal refusal = lodge_extent_over_(&unused, block, 1, LODGE_BLOCK_ALIGNMENT);
    return refusal == LODGE_REFUSED_NOT_GLOBAL && !for_ldg ? LODGE_ACCEPTED : refusal;
}

/* A plain column's view is the start of a matrix column's. */
LODGE_INLINE_ void lodge_fixed_point_(void *view, size_t view_size, const void *values,
                                      size_t stride, size_t planes) {
    lodge_column_extent column;
    (void)lodge_extent_over_(&column.extent, NULL, 0, 1);
    column.extent.data = (void *)values;
    column.extent.size = column.stride = stride;
    column.planes = planes;
    memcpy(view, &column, view_size);
}

#endif
