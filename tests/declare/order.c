#define SUITE order_in_c
#include "order.h"
