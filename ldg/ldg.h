/** @file
 * All of ldg/: read-only loads, spans, iterators, searches and shapes and, in C++, bulk and tile
 * loads. It needs no other part of Lodge and no library. mdspan.cuh, which needs libcu++, is apart.
 */
#ifndef LODGE_LDG_LDG_H
#define LODGE_LDG_LDG_H

#include "search.h"
#include "shape.h"
#include "span.h"

#ifdef __cplusplus
#include "bulk.hpp"
#include "tile.hpp"
#endif

#endif
