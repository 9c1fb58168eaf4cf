#ifndef LODGE_TESTS_TALLY_H
#define LODGE_TESTS_TALLY_H

#include <lodge/collection/single.h>
#include <lodge/lodge.h>

LODGE_COLLECTION(Doses, double);
LODGE_SINGLE(Total, double);
#define TALLY(X) X(Doses, doses) X(Total, total) X(LODGE_SCALAR(double), step)
LODGE_GROUP(Tally, TALLY);

#endif
