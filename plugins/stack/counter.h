/** @file
 * Another name for stack.h, which programs may still include. */
#include "stack.h"
