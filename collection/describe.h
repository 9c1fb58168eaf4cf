/** @file
 * From a declared name to its description, for schema.h. */
#ifndef LODGE_COLLECTION_DESCRIBE_H
#define LODGE_COLLECTION_DESCRIBE_H

#include "detail/outline.h"

/** Gives the `lodge_describer` of a declared type. It is valid while the code that names it is
 * loaded. */
#define lodge_declaration(Name) LODGE_DESCRIBER_OF_(Name)

#endif
