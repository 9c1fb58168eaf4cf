/** @file
 * The everyday headers of `collection/`, with no view plugin. Most programs include lodge.h
 * instead. */
#ifndef LODGE_COLLECTION_COLLECTION_H
#define LODGE_COLLECTION_COLLECTION_H

#include "attributes.h"
#include "build.h"
#include "checks.h"
#include "declare.h"
#include "enum.h"
#include "numbers.h"
#include "owner.h"
#include "single.h"
#include "tagged.h"
#include "text.h"
#include "transfer.h"
#include "view.h"

#endif
