#define SUITE order_in_cpp
#include "order.h"
