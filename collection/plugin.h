/** @file
 * What a plugin needs to declare types of its own, and to write macros that take them. The soa and
 * stack plugins use nothing else that is private to the core.
 *
 * A plugin may name these members of a declared type. Only the first has a value: the others are
 * for `sizeof` and `__typeof__`.
 *
 * | member       | is                                                                            |
 * |--------------|-------------------------------------------------------------------------------|
 * | `extent_`    | its `lodge_extent`, through `->`; an owner's is the start of a `lodge_member` |
 * | `item_`      | a pointer to its element, const if it cannot be written                       |
 * | `view_`      | a pointer to the const view in its space                                      |
 * | `reference_` | a pointer to the writable view in its space                                   |
 * | `family_`    | a pointer to what its eight types share, with members `id` and `range`        |
 * | `plane_`     | of a matrix column: a pointer to the view of one plane                        |
 *
 * Look inside an owner only after all of a macro's arguments have been evaluated, because one of
 * them may be a push that moves its items. */
#ifndef LODGE_COLLECTION_PLUGIN_H
#define LODGE_COLLECTION_PLUGIN_H

#include "collection.h"
#include "detail/columns.h"

/** @name Declaring
 * Each of these stands where `LODGE_GROUP` could, and takes a semicolon.
 * @{ */

/** Declares a group as `LODGE_GROUP` does. `LIST(X, context)` calls `X(Type, member)` for each of
 * its collections and groups, and a `LODGE_MEMBER_PART` follows for each, in the same order. A
 * `LODGE_RULE_PART` may be added. */
#define LODGE_DECLARE_GROUP(Name, LIST, context, ...)             \
    LODGE_BEGIN_DECLARATION_                                      \
    LODGE_GROUP_OF_(Name, _group, LIST, context, (), __VA_ARGS__) \
    LODGE_END_DECLARATION_

/** Declares a group of columns indexed by `Key_id`, with a column `Name_field` for each field of a
 * record's list. An array field's column has planes, and its family has `plane`, a pointer to the
 * family of one, and `shape`, a pointer to `char[rows][columns]`. In C++ its types are
 * `Matrix<Family, Tags>`, which must be laid out as a `lodge_column_extent`, or for an owner as a
 * pointer. */
#define LODGE_DECLARE_COLUMNS(Name, Key, FIELDS, Matrix) \
    LODGE_BEGIN_DECLARATION_                             \
    LODGE_COLUMNS_OF_(Name, Key, FIELDS, Matrix)         \
    LODGE_END_DECLARATION_

/** Makes the plugin's own struct `Name` a record, with a `LODGE_FIELD_PART` for each field. */
#define LODGE_DESCRIBE_RECORD(Name, ...)                                                 \
    LODGE_BEGIN_DECLARATION_                                                             \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_RECORD, #Name, sizeof(Name), LODGE_NULL_, \
                              __VA_ARGS__)                                               \
    LODGE_REGISTER_STRUCT_(Name)                                                         \
    LODGE_END_DECLARATION_

/** Refuses a `Type` that cannot be an element, in a message that starts with the string `subject`.
 * A type must be admitted before `LODGE_FIELD_PART` names it. */
#define LODGE_ADMIT(Type, subject) LODGE_ADMIT_(Type, subject) static_assert(true, "")

/** @} */

/** @name Parts
 * They follow one another with no comma between.
 * @{ */

/** Describes a member of the group `Name`, which paths and files call by the string `name`. A
 * collection with a `fixed_size` other than 0 keeps that many items, whatever its group is resized
 * to. */
#define LODGE_MEMBER_PART(Name, Type, member, name, fixed_size)                           \
    LODGE_DECLARED_PART_(Type, name, offsetof(Name##_host_const_reference, member), 1, 1, \
                         fixed_size)

/** Describes a field of the record `Name`: `rows` by `columns` values of `Type`. */
#define LODGE_FIELD_PART(Name, Type, member, rows, columns) \
    LODGE_ELEMENT_PART_(Type, #member, offsetof(Name, member), rows, columns)

/** Gives a group a `lodge_rule`, which runs as that of `LODGE_GROUP_WITH_RULE` does. */
#define LODGE_RULE_PART(function) LODGE_RULE_PART_(function)

/** @} */

/** @name Field lists
 * @{ */

/** Calls `EACH(..., Type, name, dimensions, is_array)` for every field, where `is_array` is the
 * token 0 or 1. It is written `LODGE_EACH_FIELD(FIELDS, EACH, ...)`, with at least one argument to
 * pass on, and cannot be used inside its own `EACH`. */
#define LODGE_EACH_FIELD LODGE_EACH_FIELD_

/** Gives the rows in `dimensions`: 5 for `[5][3]`, and 1 if they are empty. */
#define LODGE_ROWS_IN(dimensions) LODGE_ROWS_IN_(dimensions)

/** Gives the columns in `dimensions`: 3 for `[5][3]`, and 1 if there is no second one. Further ones
 * are folded in. */
#define LODGE_COLUMNS_IN(dimensions) LODGE_COLUMNS_IN_(dimensions)

/** @} */

/** @name Checks at compile time
 * Each is an expression, and evaluates nothing.
 * @{ */

/** Is a static assertion. */
#define LODGE_REQUIRE(condition, message) LODGE_REQUIRE_(condition, message)

/** Says whether two expressions have one type, qualifiers aside. */
#define LODGE_SAME_TYPE(left, right) LODGE_SAME_TYPE_(left, right)

/** Says whether an object is an owner, rather than a view. */
#define LODGE_IS_OWNER(object) LODGE_IS_OWNER_(object)

/** Refuses the ids that `lodge_at` would, with the same message. */
#define LODGE_REQUIRE_ID(collection, id) LODGE_TAKES_ID_(collection, id)

/** Refuses the ranges that `lodge_slice` would, with the same message. */
#define LODGE_REQUIRE_RANGE(collection, range) LODGE_TAKES_RANGE_(collection, range)

/** In C, refuses an object whose items this code cannot read. C++ has `LODGE_READER` for that. */
#define LODGE_REQUIRE_READABLE(object) (LODGE_HAS_ITEMS_(object), LODGE_READABLE_(object))

/** @} */

/** @name From typed values to the untyped ones of store.h, and back
 * @{ */

/** Begins a function in a header, for the host and for kernels. */
#define LODGE_INLINE LODGE_INLINE_

/** Begins a constant local of a deduced type, as `const auto` does. */
#define LODGE_LET LODGE_LET_

/** Gives the address of a copy of a value as a `Type`, good until the statement ends. */
#define LODGE_TEMPORARY(Type, ...) LODGE_TEMPORARY_(Type, __VA_ARGS__)

/** Gives the index of an id, which in C++ may be a class with lodge::element_traits. */
#define lodge_untyped_id(id) ((size_t)LODGE_AS_ID_(id).index)

/** Gives a range as a `lodge_bounds`. */
#define lodge_untyped_range(range) LODGE_BOUNDS_OF_(range)

/** Gives a `lodge_bounds` as a range of `collection`, which is not evaluated. */
#define lodge_typed_range(collection, bounds) LODGE_RANGE_FROM_(collection, bounds)

/** Fills `*view` from the owner or view of the same family at `source`, whatever its tags, and
 * gives `view`. For host code. */
#define lodge_fill_view(view, source, is_owner, site) \
    lodge_convert_(view, sizeof *(view), source, is_owner, site)

/** Gives the pointer `data` moved on by `bytes`. Unlike with C's `+`, it may be null if they are
 * 0. */
#define lodge_offset(data, bytes) lodge_offset_(data, bytes)

/** As `lodge_span_over`, for any extent. It gives a `lodge_refusal`. */
#define lodge_extent_over(extent, data, size, item_size) \
    lodge_extent_over_(extent, data, size, item_size)

/** Gives `extent`, which may be null. A checked build stops, naming `site`, if it has expired. */
#define lodge_extent_checked(extent, site) lodge_extent_checked_(extent, site)

/** Stops a checked build, naming `site`, if the extent has expired or lacks item `index`. */
#define lodge_extent_check_index(extent, index, site) lodge_extent_check_index_(extent, index, site)

/** @} */

#endif
