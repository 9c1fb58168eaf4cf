/** @file
 * Another name for soa.h, which programs may still include. */
#include "soa.h"
