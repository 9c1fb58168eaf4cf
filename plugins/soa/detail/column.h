/* The untyped inside of a structure of arrays. */
#ifndef LODGE_SOA_DETAIL_COLUMN_H
#define LODGE_SOA_DETAIL_COLUMN_H

#include <lodge/collection/plugin.h>
#include <lodge/lodge.h>

/* Where one field lies: in its column, and in a record. */
typedef struct lodge_soa_column_ {
    char *data;
    size_t stride; /* values from one plane to the next */
    size_t offset; /* bytes from the start of the record */
    size_t value_size, rows, columns;
} lodge_soa_column_;

/* A record keeps a matrix row by row, and the planes go column by column. */
LODGE_INLINE char *lodge_soa_in_column_(lodge_soa_column_ field, size_t index, size_t row,
                                        size_t column) {
    return field.data + ((column * field.rows + row) * field.stride + index) * field.value_size;
}
LODGE_INLINE char *lodge_soa_in_record_(lodge_soa_column_ field, void *record, size_t row,
                                        size_t column) {
    return (char *)record + field.offset + (row * field.columns + column) * field.value_size;
}

/* Inlined, a field's shape is constant, and each copy is one load and one store. */
LODGE_ALWAYS_INLINE static inline void lodge_soa_move_(lodge_soa_column_ field, size_t index,
                                                       void *record, bool to_record) {
    for (size_t row = 0; row < field.rows; ++row) {
        for (size_t column = 0; column < field.columns; ++column) {
            char *planar = lodge_soa_in_column_(field, index, row, column);
            char *packed = lodge_soa_in_record_(field, record, row, column);
            memcpy(to_record ? packed : planar, to_record ? planar : packed, field.value_size);
        }
    }
}

/* One element of the matrices that have `rows` by `columns`. */
typedef struct lodge_soa_element_ {
    size_t row, column, rows, columns, size;
} lodge_soa_element_;

/* `matrix` starts an owner's lodge_member, or a view's lodge_column_extent. */
LODGE_INLINE size_t lodge_soa_stride_(const lodge_extent *matrix, bool is_owner) {
    const size_t offset =
        is_owner ? offsetof(lodge_member, stride) : offsetof(lodge_column_extent, stride);
    size_t stride;
    memcpy(&stride, (const char *)matrix + offset, sizeof stride);
    return stride;
}

LODGE_INLINE lodge_extent lodge_soa_plane_(const lodge_extent *matrix, bool is_owner,
                                           lodge_soa_element_ element, lodge_site site) {
    (void)site;
#if LODGE_CHECKED
    if (element.row >= element.rows || element.column >= element.columns)
        LODGE_STOP(site, "%s: element (%llu, %llu) is out of bounds (%llu by %llu)", matrix->name,
                   (unsigned long long)element.row, (unsigned long long)element.column,
                   (unsigned long long)element.rows, (unsigned long long)element.columns);
#endif
    const size_t stride = lodge_soa_stride_(matrix, is_owner);
    lodge_extent plane = *matrix;
    plane.data = lodge_offset(plane.data, (element.column * element.rows + element.row) * stride *
                                              element.size);
    return plane;
}

/* The address of one element of item `index`. */
LODGE_INLINE void *lodge_soa_value_(const lodge_extent *matrix, bool is_owner, size_t index,
                                    lodge_soa_element_ element, lodge_site site) {
    const lodge_extent plane = lodge_soa_plane_(matrix, is_owner, element, site);
    lodge_extent_check_index(&plane, index, site);
    return (char *)plane.data + index * element.size;
}

#define LODGE_MATRIX_COLUMNS_(matrix) sizeof(**(matrix).family_->shape)
#define LODGE_MATRIX_ELEMENT_(matrix, row, column)                                       \
    (lodge_soa_element_) {                                                               \
        row, column, sizeof(*(matrix).family_->shape) / (LODGE_MATRIX_COLUMNS_(matrix)), \
            LODGE_MATRIX_COLUMNS_(matrix), sizeof(*(matrix).item_)                       \
    }

/* Refuses an owner that is no longer what its tags say, or whose device has been reset. `first`
 * is the address of an owner's or view's first pointer. */
static inline lodge_status lodge_soa_check_(const void *first, unsigned tags) {
    const lodge_member *owner;
    memcpy(&owner, first, sizeof(void *));
    return (tags & (LODGE_VALUE | LODGE_SEALED)) && owner
               ? lodge_member_check(owner, tags, "convert")
               : lodge_ok();
}

typedef struct lodge_soa_conversion_ {
    const lodge_extent *records;
    lodge_bounds rows;
    bool to_records, on_device;
} lodge_soa_conversion_;

LODGE_BEGIN_C

/* Programs that were compiled against release 1 call this. */
LODGE_API lodge_field lodge_soa_describe_(lodge_arena *scratch, const char *key, size_t id_size,
                                          lodge_field element);
LODGE_API lodge_status lodge_soa_convert_(lodge_soa_conversion_ what, size_t record_size,
                                          const lodge_extent *soa, const lodge_soa_column_ *fields,
                                          size_t field_count, lodge_stream stream);
LODGE_API lodge_status lodge_soa_edit_(lodge_extent *span, lodge_member *matrix,
                                       lodge_bounds bounds, size_t row, size_t column);

LODGE_END_C

#endif
