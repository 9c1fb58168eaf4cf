/* What LODGE_FIXED_SOA does for each field. */
#ifndef LODGE_SOA_DETAIL_FIXED_H
#define LODGE_SOA_DETAIL_FIXED_H

#include <lodge/collection/plugin.h>

#define LODGE_FIXED_IS_LDG_(view) \
    (lodge_tags(*(view)) == (size_t)(LODGE_DEVICE | LODGE_CONST_REFERENCE))
#define LODGE_FIXED_PLANES_(dimensions) sizeof(char dimensions[1])

#define LODGE_FIXED_CHECK_(Name, stride, Type, name, ...)               \
    static_assert(sizeof(Type) * (stride) % LODGE_BLOCK_ALIGNMENT == 0, \
                  #Name "." #name ": a plane must be a multiple of 128 bytes");
#define LODGE_FIXED_MEMBER_(stride, Type, name, dimensions, is_array) \
    Type name LODGE_PRIVATE_FIXED_SHAPE_##is_array(dimensions)[stride];
#define LODGE_PRIVATE_FIXED_SHAPE_0(dimensions)
#define LODGE_PRIVATE_FIXED_SHAPE_1(dimensions) \
    [LODGE_COLUMNS_IN(dimensions)][LODGE_ROWS_IN(dimensions)]
#define LODGE_FIXED_PART_(Name, stride, Type, name, dimensions, is_array) \
    LODGE_FIELD_PART(Name, Type, name, LODGE_FIXED_PLANES_(dimensions), stride)
#define LODGE_FIXED_POINT_(Soa, stride, Type, name, dimensions, is_array)                 \
    lodge_fixed_point_((char *)lodge_view_ + offsetof(Soa##_host_reference, name),        \
                       sizeof(Soa##_##name##_host_reference), lodge_block_->name, stride, \
                       LODGE_FIXED_PLANES_(dimensions));

LODGE_INLINE lodge_refusal lodge_fixed_admit_(const void *block, bool for_ldg) {
    lodge_extent ignored;
    const lodge_refusal refusal =
        lodge_extent_over(&ignored, lodge_untraced(block), 1, LODGE_BLOCK_ALIGNMENT);
    return refusal == LODGE_REFUSED_NOT_GLOBAL && !for_ldg ? LODGE_ACCEPTED : refusal;
}

/* A plain column's view is the start of a matrix column's. */
LODGE_INLINE void lodge_fixed_point_(void *view, size_t view_size, const void *values,
                                     size_t stride, size_t planes) {
    lodge_column_extent column;
    (void)lodge_extent_over(&column.extent, NULL, 0, 1);
    column.extent.data = (void *)values;
    column.extent.size = column.stride = stride;
    column.planes = planes;
    memcpy(view, &column, view_size);
}

#endif
