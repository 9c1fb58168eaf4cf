/* All of ldg/: read-only loads, spans, iterators and searches. It needs no other part of Lodge and
 * no library. */
#ifndef LODGE_LDG_LDG_H
#define LODGE_LDG_LDG_H

#include "search.h"
#include "span.h"

#endif
