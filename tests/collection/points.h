/* A test that is written once, and run as C and as C++. */
#ifndef LODGE_TESTS_POINTS_H
#define LODGE_TESTS_POINTS_H

#include <lodge/lodge.h>

#include <criterion/criterion.h>

#define POINT(X) X(int, x) X(int, y) X(int, z)
LODGE_RECORD(Point, POINT);
LODGE_COLLECTION(Points, Point);

Test(points, a_view_stands_for_the_span_of_all_its_items) {
    const Point items[] = {{1, 0, 0}, {3, 0, 0}, {5, 0, 7}};
    Points_host_const_reference view;
    cr_assert_eq(lodge_adopt(&view, items, 3).code, LODGE_OK);
    int sum = 0;
    lodge_for_each (point, view)
        sum += lodge_get(point).x;
    cr_assert_eq(sum, 9);
    cr_assert(lodge_front(view).x == 1 && lodge_nth(view, 1).x == 3 && lodge_back(view).x == 5);
    cr_assert_eq(lodge_nth_member(view, 2, z), 7);
    cr_assert_eq(lodge_lower_bound_by(view, x, 4), 2);
    const Points_host_const_span tail = lodge_subspan(view, 1, 2);
    cr_assert_eq(lodge_front(tail).x, 3);
}

#endif
