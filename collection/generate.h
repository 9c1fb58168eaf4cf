/** @file
 * Another name for plugin.h, which programs may still include. */
#include "plugin.h"
