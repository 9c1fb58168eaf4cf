/* The functions that LODGE_SOA generates, to move whole rows between records and columns.
 *
 * A field's type is in scope in each of them, so every local name here has Lodge's prefix. Each
 * takes an owner as it is and looks at its columns only once it has been called: evaluating another
 * argument may have moved them. */
#ifndef LODGE_SOA_DETAIL_ROWS_H
#define LODGE_SOA_DETAIL_ROWS_H

#include "column.h"

/* The list must be the record's own: a column of another type or shape would copy wrongly. */
#define LODGE_SOA_CHECK_(Record, Type, name, dimensions, is_array)              \
    LODGE_ADMIT(Type, #name);                                                   \
    static_assert(LODGE_SAME_TYPE(&((Record *)0)->name, (Type(*) dimensions)0), \
                  #Record "." #name " is not what the field list says");

/* The first two arguments of `Name_convert_`. */
#define LODGE_SOA_SOURCE_(soa) LODGE_TEMPORARY(__typeof__(soa), soa), LODGE_IS_OWNER(soa)

/* A lodge_soa_column_ for one field of `lodge_view_`. */
#define LODGE_SOA_PLACE_(Name, Type, name, dimensions, is_array)                               \
    {                                                                                          \
        (char *)lodge_view_.name.extent_->data,                                                \
            LODGE_PRIVATE_SOA_STRIDE_##is_array(lodge_view_.name), offsetof(Name##_row, name), \
            sizeof(Type), LODGE_ROWS_IN(dimensions), LODGE_COLUMNS_IN(dimensions)              \
    }
#define LODGE_PRIVATE_SOA_STRIDE_0(column) 0
#define LODGE_PRIVATE_SOA_STRIDE_1(column) lodge_soa_stride_((column).extent_, false)

/* `Name_convert_` copies between a run of rows and records, where the stream says. */
#define LODGE_SOA_CONVERTER_(Name, FIELDS)                                                     \
    __attribute__((__unused__)) static inline lodge_status Name##_convert_(                    \
        const void *lodge_source_, bool lodge_is_owner_, lodge_soa_conversion_ lodge_what_,    \
        unsigned lodge_soa_tags_, unsigned lodge_records_tags_, lodge_stream lodge_stream_,    \
        lodge_site lodge_site_) {                                                              \
        LODGE_TRY(lodge_soa_check_(lodge_source_, lodge_soa_tags_));                           \
        LODGE_TRY(lodge_soa_check_(&lodge_what_.records, lodge_records_tags_));                \
        Name##_host_reference lodge_view_;                                                     \
        lodge_fill_view(&lodge_view_, lodge_source_, lodge_is_owner_, lodge_site_);            \
        const lodge_soa_column_ lodge_columns_[] = {                                           \
            LODGE_EACH_FIELD(FIELDS, LODGE_SOA_LIST_, Name)};                                  \
        (void)lodge_extent_checked(lodge_what_.records, lodge_site_);                          \
        return lodge_blame(                                                                    \
            #Name, lodge_soa_convert_(                                                         \
                       lodge_what_, sizeof(Name##_row),                                        \
                       lodge_extent_checked(lodge_view_.extent_, lodge_site_), lodge_columns_, \
                       sizeof lodge_columns_ / sizeof *lodge_columns_, lodge_stream_));        \
    }
#define LODGE_SOA_LIST_(...) LODGE_SOA_PLACE_(__VA_ARGS__),

#ifdef __cplusplus
/* `lodge_zip_` pairs each column with its field of a row, for the templates of soa.hpp. */
#define LODGE_SOA_FUNCTIONS_(Name, FIELDS)                                                         \
    extern "C++" {                                                                                 \
    struct Name##_fields_ {                                                                        \
        using lodge_record_ = Name##_row;                                                          \
        template <class lodge_Soa_, class lodge_Row_, class lodge_Visit_>                          \
        LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static void lodge_zip_(const lodge_Soa_ &lodge_soa_, \
                                                                     lodge_Row_ &lodge_row_,       \
                                                                     lodge_Visit_ lodge_visit_) {  \
            LODGE_EACH_FIELD(FIELDS, LODGE_SOA_VISIT_, Name)                                       \
        }                                                                                          \
    };                                                                                             \
    LODGE_SOA_CONVERTER_(Name, FIELDS)                                                             \
    }
#define LODGE_SOA_VISIT_(Name, Type, name, ...) lodge_visit_(lodge_soa_.name, lodge_row_.name);

#define LODGE_SOA_GET_(Name, soa, index) \
    ::lodge::detail::rows_in<Name##_fields_>(soa).get(index, LODGE_HERE)
#define LODGE_SOA_SET_(Name, soa, index, ...) \
    ::lodge::detail::rows_in<Name##_fields_>(soa).set(index, __VA_ARGS__, LODGE_HERE)
#else
/* `Name_move_row_` copies one row out of a view's columns, or into them, and gives the row. An
 * owner has a function of its own, which calls the library, as an OpenMP target region cannot. */
#define LODGE_SOA_FUNCTIONS_(Name, FIELDS)                                                         \
    LODGE_INLINE Name##_row *Name##_move_row_(const void *lodge_source_, size_t lodge_index_,      \
                                              Name##_row *lodge_row_, bool lodge_to_row_,          \
                                              lodge_site lodge_site_) {                            \
        Name##_host_reference lodge_view_;                                                         \
        memcpy(&lodge_view_, lodge_source_, sizeof lodge_view_);                                   \
        lodge_extent_check_index(lodge_view_.extent_, lodge_index_, lodge_site_);                  \
        LODGE_EACH_FIELD(FIELDS, LODGE_SOA_MOVE_, Name)                                            \
        return lodge_row_;                                                                         \
    }                                                                                              \
    LODGE_INLINE Name##_row *Name##_move_owners_row_(const void *lodge_source_,                    \
                                                     size_t lodge_index_, Name##_row *lodge_row_,  \
                                                     bool lodge_to_row_, lodge_site lodge_site_) { \
        Name##_host_reference lodge_view_;                                                         \
        lodge_fill_view(&lodge_view_, lodge_source_, true, lodge_site_);                           \
        return Name##_move_row_(&lodge_view_, lodge_index_, lodge_row_, lodge_to_row_,             \
                                lodge_site_);                                                      \
    }                                                                                              \
    LODGE_SOA_CONVERTER_(Name, FIELDS)
#define LODGE_SOA_MOVE_ROW_(Name, soa, ...)                                                \
    __builtin_choose_expr(LODGE_IS_OWNER(soa), Name##_move_owners_row_, Name##_move_row_)( \
        LODGE_TEMPORARY(__typeof__(soa), soa), __VA_ARGS__, LODGE_HERE)
#define LODGE_SOA_MOVE_(...)                                                                    \
    lodge_soa_move_((lodge_soa_column_)LODGE_SOA_PLACE_(__VA_ARGS__), lodge_index_, lodge_row_, \
                    lodge_to_row_);

/* The statement expression makes the result a value, which cannot be assigned to in vain. */
#define LODGE_SOA_GET_(Name, soa, index) \
    (LODGE_REQUIRE_READABLE(soa),        \
     __extension__({ *LODGE_SOA_MOVE_ROW_(Name, soa, index, &(Name##_row){}, true); }))
#define LODGE_SOA_SET_(Name, soa, index, ...) \
    (LODGE_REQUIRE_READABLE(soa),             \
     (void)LODGE_SOA_MOVE_ROW_(Name, soa, index, LODGE_TEMPORARY(Name##_row, __VA_ARGS__), false))
#endif

#endif
