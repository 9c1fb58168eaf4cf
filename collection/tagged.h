/* An id that names an item in one of several collections.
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

/* Declares the 8-byte struct `Name` from a list of up to LODGE_MAX_ALTERNATIVES `X(Key, name)`,
 * where each key has 32 bits. Files hold the tags, so the order of the list matters.
 *
 *     tag     a `Name_tag`: `Name_name` for each alternative, counting from 0
 *     name    the `Key_id`; read only the one that the tag names
 *     index   the number of whichever id it is, so that `lodge_is_null` takes a `Name`
 *
 * In C++, `shape.visit(function)` calls `function` with the id that the tag names, and returns what
 * that does. */
#define LODGE_TAGGED_ID(Name, ALTERNATIVES) LODGE_TAGGED_ID_OF_(Name, ALTERNATIVES)

/* A `Name` that holds `id` as its alternative `name`. */
#define lodge_tagged(Name, name, id) Name##_from_##name##_(id)

#endif
