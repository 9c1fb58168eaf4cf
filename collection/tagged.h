/** @file
 * An id that names an item in one of several collections.
 *
 *     #define SHAPES(X) X(Spheres, sphere) X(Boxes, box)
 *     LODGE_TAGGED_ID(Shape, SHAPES);
 *
 *     const Shape shape = lodge_tagged(Shape, box, lodge_push(building.boxes, box));
 *     switch (shape.tag) {
 *     case Shape_sphere: return volume_of_sphere(lodge_at(tables.spheres, shape.sphere));
 *     case Shape_box:    return volume_of_box(lodge_at(tables.boxes, shape.box));
 *     }
 *
 * It is an element like any other. The seal checks its tag, and its id against the collection that
 * the tag names. */
#ifndef LODGE_COLLECTION_TAGGED_H
#define LODGE_COLLECTION_TAGGED_H

#include "detail/tagged.h"

/** Declares the 8-byte struct `Name` from a list of `X(Key, name)`. There may be up to
 * `LODGE_MAX_ALTERNATIVES`, and each key has 32 bits. Files hold the tags, so the order of the list
 * matters.
 *
 * | member  | is                                                                             |
 * |---------|--------------------------------------------------------------------------------|
 * | `tag`   | a `Name_tag`: an enum with `Name_name` for each alternative, counting from 0   |
 * | `name`  | the `Key_id` of that alternative; read only the one that the tag names         |
 * | `index` | the number of whichever id it is, so that `lodge_is_null` takes a `Name`       |
 *
 * In C++ it has `==` and `!=`, and tests as false if it is null. `shape.visit(function)` calls
 * `function` with the id that the tag names, and returns what that does. */
#define LODGE_TAGGED_ID(Name, ALTERNATIVES) LODGE_TAGGED_ID_OF_(Name, ALTERNATIVES)

/** Gives a `Name` that holds `id` as its alternative `name`. It serves kernels too. */
#define lodge_tagged(Name, name, id) Name##_from_##name##_(id)

#endif
