/* All that a plugin needs to declare types of its own, and macros that take them. The soa and stack
 * plugins use nothing else that is private to the core.
 *
 * A plugin may name these members of a declared type. Only the first has a value: the others are
 * for `sizeof` and `__typeof__`.
 *
 *     extent_             its lodge_extent, through `->`; an owner's is the start of a lodge_member
 *     item_               a pointer to its element, const if it cannot be written
 *     view_, reference_   pointers to the const and the writable view in its space
 *     family_             a pointer to what its eight types share, with members `id` and `range`
 *     plane_              of a matrix column: a pointer to the view of one plane */
#ifndef LODGE_COLLECTION_PLUGIN_H
#define LODGE_COLLECTION_PLUGIN_H

#include "collection.h"
#include "detail/columns.h"

/* ---- Declaring. Each of these stands where LODGE_GROUP could, and takes a semicolon. ---- */

/* Declares a group as LODGE_GROUP does. `LIST(X, context)` calls `X(Type, member)` for each of its
 * collections and groups, and a LODGE_MEMBER_PART follows for each, in the same order. A
 * LODGE_RULE_PART (see checks.h) may be added. */
#define LODGE_DECLARE_GROUP(Name, LIST, context, ...)             \
    LODGE_BEGIN_DECLARATION_                                      \
    LODGE_GROUP_OF_(Name, _group, LIST, context, (), __VA_ARGS__) \
    LODGE_END_DECLARATION_

/* Declares a group of columns indexed by `Key_id`, with a column `Name_field` for each field of a
 * record's list. An array field's column has planes, and its family has `plane`, a pointer to the
 * family of one, and `shape`, a pointer to `char[rows][columns]`. In C++ its types are
 * `Matrix<Family, Tags>`, which must be laid out as a lodge_column_extent, or for an owner as a
 * pointer. */
#define LODGE_DECLARE_COLUMNS(Name, Key, FIELDS, Matrix) \
    LODGE_BEGIN_DECLARATION_                             \
    LODGE_COLUMNS_OF_(Name, Key, FIELDS, Matrix)         \
    LODGE_END_DECLARATION_

/* Makes the plugin's own struct `Name` a record, with a LODGE_FIELD_PART for each field. */
#define LODGE_DESCRIBE_RECORD(Name, ...)                                                 \
    LODGE_BEGIN_DECLARATION_                                                             \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_RECORD, #Name, sizeof(Name), LODGE_NULL_, \
                              __VA_ARGS__)                                               \
    LODGE_REGISTER_STRUCT_(Name)                                                         \
    LODGE_END_DECLARATION_

/* Refuses a `Type` that cannot be an element, in a message that starts with the string `subject`.
 * A type must be admitted before LODGE_FIELD_PART names it. */
#define LODGE_ADMIT(Type, subject) LODGE_ADMIT_(Type, subject) static_assert(true, "")

/* ---- Parts, which follow one another with no comma between ---- */

/* Paths and files call the member by the string `name`. A collection with a `fixed_size` other
 * than 0 keeps that many items, whatever its group is resized to. */
#define LODGE_MEMBER_PART(Name, Type, member, name, fixed_size)                           \
    LODGE_DECLARED_PART_(Type, name, offsetof(Name##_host_const_reference, member), 1, 1, \
                         fixed_size)

/* `rows` by `columns` values of `Type`. */
#define LODGE_FIELD_PART(Name, Type, member, rows, columns) \
    LODGE_ELEMENT_PART_(Type, #member, offsetof(Name, member), rows, columns)

/* ---- Field lists ---- */

/* Calls `EACH(..., Type, name, dimensions, is_array)` for every field, where `is_array` is the
 * token 0 or 1. It is written `LODGE_EACH_FIELD(FIELDS, EACH, ...)`, with at least one argument to
 * pass on, and cannot be used inside its own `EACH`. */
#define LODGE_EACH_FIELD LODGE_EACH_FIELD_

/* The shape of `dimensions` such as `[5][3]`. Empty ones are 1 by 1. */
#define LODGE_ROWS_IN(dimensions) LODGE_ROWS_IN_(dimensions)
#define LODGE_COLUMNS_IN(dimensions) LODGE_COLUMNS_IN_(dimensions)

/* ---- Checks at compile time. Each is an expression, and evaluates nothing. ---- */

/* A static assertion. */
#define LODGE_REQUIRE(condition, message) LODGE_REQUIRE_(condition, message)

/* Whether two expressions have one type, qualifiers aside. */
#define LODGE_SAME_TYPE(left, right) LODGE_SAME_TYPE_(left, right)

/* Whether an object is a value, sealed or a mirror, rather than a view. */
#define LODGE_IS_OWNER(object) LODGE_IS_OWNER_(object)

/* These refuse what `lodge_at` and `lodge_slice` would, with the same messages. The last is for C:
 * C++ has LODGE_READER. */
#define LODGE_REQUIRE_ID(collection, id) LODGE_TAKES_ID_(collection, id)
#define LODGE_REQUIRE_RANGE(collection, range) LODGE_TAKES_RANGE_(collection, range)
#define LODGE_REQUIRE_READABLE(object) (LODGE_HAS_ITEMS_(object), LODGE_READABLE_(object))

/* ---- From typed values to the untyped ones of store.h, and back ---- */

/* Begins a function in a header, for the host and for kernels. */
#define LODGE_INLINE LODGE_INLINE_

/* Begins a constant local, as `const auto` does.
 */
#define LODGE_LET LODGE_LET_

/* The address of a copy of a value as a `Type`, good until the statement ends. */
#define LODGE_TEMPORARY(Type, ...) LODGE_TEMPORARY_(Type, __VA_ARGS__)

/* The index of an id, which in C++ may be a class with element_traits. */
#define lodge_untyped_id(id) ((size_t)LODGE_AS_ID_(id).index)

/* A range as lodge_bounds, and lodge_bounds as a range of `collection`, which is not evaluated. */
#define lodge_untyped_range(range) LODGE_BOUNDS_OF_(range)
#define lodge_typed_range(collection, bounds) LODGE_RANGE_FROM_(collection, bounds)

/* Fills `*view` from the owner or view of the same family at `source`, whatever its tags, and gives
 * `view`. For host code. */
#define lodge_untyped_view(view, source, is_owner, site) \
    lodge_convert_(view, sizeof *(view), source, is_owner, site)

/* `data` moved on by `bytes`. Unlike C's `+`, it may be null if they are 0. */
#define lodge_offset(data, bytes) lodge_offset_(data, bytes)

/* As `lodge_span_over`, for any extent: gives a lodge_refusal. */
#define lodge_extent_over(extent, data, size, item_size) \
    lodge_extent_over_(extent, data, size, item_size)

/* In a checked build these stop, naming `site`, if the extent has expired or lacks item `index`.
 * The first gives `extent`, which may be null. */
#define lodge_extent_checked(extent, site) lodge_extent_checked_(extent, site)
#define lodge_extent_check_index(extent, index, site) lodge_extent_check_index_(extent, index, site)

#endif
