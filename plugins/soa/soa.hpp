/// @file
/// Matrix columns and whole rows in C++, read through the same policies as any collection.
#ifndef LODGE_SOA_SOA_HPP
#define LODGE_SOA_SOA_HPP

extern "C++" {
#include "detail/column.h"

namespace lodge {

namespace detail {
template <unsigned Tags>
inline constexpr bool tags_own = (Tags & (LODGE_VALUE | LODGE_SEALED)) != 0;
template <unsigned Tags> inline constexpr unsigned tags_space = Tags &(LODGE_HOST | LODGE_DEVICE);
template <unsigned Tags>
inline constexpr unsigned view_tags = tags_space<Tags> |
                                      ((Tags & (LODGE_SEALED | LODGE_CONST_REFERENCE)) != 0
                                           ? LODGE_CONST_REFERENCE
                                           : LODGE_REFERENCE);

template <bool IsOwner> struct matrix_storage { lodge_extent *extent_; };
template <> struct matrix_storage<false> {
    lodge_extent extent_[1];
    size_t stride_, planes_;
};
} // namespace detail

/// A matrix or vector field of a structure of arrays. A view borrows its items, and an owner its
/// member, as a collection does.
template <class Family, unsigned Tags>
struct matrix_column : detail::matrix_storage<detail::tags_own<Tags>> {
    /// The view that one plane is.
    using plane_type =
        collection<std::remove_pointer_t<decltype(Family::plane)>, detail::view_tags<Tags>>;
    /// The type that indexes it.
    using id = typename plane_type::id;
    /// How its values are read.
    using access = typename plane_type::access;
    /// One value of an item, const if it cannot be written.
    using element_type = typename plane_type::element_type;
    /// What reading gives: a reference, or a copy from a const device view.
    using reference = typename plane_type::reference;

    /// The rows of each item.
    static constexpr size_t rows = sizeof *Family::shape / sizeof **Family::shape;
    /// The columns of each item: 1 for a vector.
    static constexpr size_t columns = sizeof **Family::shape;

    // Never defined: the macros that C shares read types from them.
    static element_type *item_;
    static plane_type *plane_;
    static char (*tags_)[Tags];
    static Family *family_;
    static matrix_column<Family, detail::tags_space<Tags> | LODGE_CONST_REFERENCE> *view_;
    static matrix_column<Family, detail::tags_space<Tags> | LODGE_REFERENCE> *reference_;

    /// The number of items.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE size_t size() const { return this->extent_->size; }
    /// The values from one plane to the next.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE size_t stride() const {
        return lodge_soa_stride_(this->extent_, detail::tags_own<Tags>);
    }

    /// Element (row, column) of every item, as a view that is valid as long as one of this column.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE plane_type plane(size_t row, size_t column,
                                                           lodge_site caller = LODGE_CALLER) const {
        static_assert(!detail::tags_own<Tags> || (Tags & LODGE_HOST),
                      "a device owner's items are reached through a view");
        return {{lodge_soa_plane_(this->extent_, detail::tags_own<Tags>,
                                  {row, column, rows, columns, sizeof(element_type)}, caller)}};
    }

    /// One element of one item; assignable if the view is writable.
    LODGE_READER(reference operator()(located<id, reader_site<access>> item, size_t row,
                                      size_t column = 0),
                 return plane(row, column, item.site)[item];)
};

namespace detail {

// Copies each field of one row, out of its column or into it.
template <bool ToRow> struct field_mover {
    size_t index;
    lodge_site site;

    template <class Family, unsigned Tags, class Field>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE void operator()(const collection<Family, Tags> &column,
                                                          Field &field) const {
        lodge_extent_check_index(column.extent_, index, site);
        if constexpr (ToRow)
            field = collection<Family, Tags>::access::load(column.data() + index);
        else
            collection<Family, Tags>::access::load(column.data() + index) = field;
    }

    template <class Family, unsigned Tags, class Field>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE void operator()(const matrix_column<Family, Tags> &matrix,
                                                          Field &field) const {
        using Value = std::remove_all_extents_t<Field>;
        constexpr size_t columns = matrix_column<Family, Tags>::columns;
        // Unrolled, so that the row stays in registers.
        LODGE_UNROLL
        for (size_t place = 0; place < sizeof(Field) / sizeof(Value); ++place)
            (*this)(matrix.plane(place / columns, place % columns), element(field, place));
    }

    // The value `place` values into an array of any rank.
    template <class Field>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static auto &element(Field &field, size_t place) {
        if constexpr (std::is_array_v<Field>) {
            constexpr size_t inner = sizeof(field[0]) / sizeof(std::remove_all_extents_t<Field>);
            return element(field[place / inner], place % inner);
        } else {
            return field;
        }
    }
};

template <class Fields, class Soa> struct rows_of {
    using row = typename Fields::lodge_record_;
    using access = plain_access<tags_space<sizeof *Soa::tags_>>;

    const Soa &soa;

    LODGE_READER(const row get(size_t index, reader_site<access> site), row fields{};
                 Fields::lodge_zip_(soa, fields, field_mover<true>{index, site}); return fields;)
    LODGE_READER(void set(size_t index, const row &fields, reader_site<access> site),
                 Fields::lodge_zip_(soa, fields, field_mover<false>{index, site});)
};

template <class Fields, class Soa>
static LODGE_HOST_DEVICE inline rows_of<Fields, Soa> rows_in(const Soa &soa) {
    return {soa};
}

} // namespace detail
} // namespace lodge
}

#endif
