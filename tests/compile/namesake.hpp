// One of two libraries that declare the same names, with different layouts: see guests.py.
#include <lodge/lodge.hpp>
#include <lodge/soa/soa.h>

#define POINT(X) X(NUMBER, padding, [EXTRA]) X(NUMBER, weight)
LODGE_RECORD(Point, POINT);
LODGE_COLLECTION(Points, Point);
LODGE_COLLECTION(Numbers, NUMBER);
LODGE_SOA(Columns, Point, POINT);
#if EXTRA > 1
#define TABLES(X) X(Numbers, spare) X(Columns, columns) X(Numbers, numbers) X(Points, points)
#else
#define TABLES(X) X(Points, points) X(Numbers, numbers) X(Columns, columns)
#endif
LODGE_GROUP(Tables, TABLES);

// Gives 4 times 1 + 2 + 3.
int FUNCTION() {
    auto building = lodge::create<Tables_host_value>();
    for (NUMBER number = 1; number <= 3; ++number) {
        const Point point{{}, number};
        lodge::push(building->numbers, number);
        lodge::push(building->points, point);
        lodge_soa_push(Columns, building->columns, point);
    }
    static lodge::owner<Tables_sealed> sealed;
    sealed = lodge::seal(std::move(building));
    const auto tables = lodge::view(sealed);

    NUMBER sum = 0;
    for (const NUMBER number : tables.numbers)
        sum += number;
    for (const Point &point : tables.points[lodge_ids(tables.points)])
        sum += point.weight;
    for (const Points_id id : lodge_ids(tables.points))
        sum += lodge_at_member(tables.points, id, weight);
    for (const Columns_id id : lodge_ids(tables.columns))
        sum += lodge_soa_get(Columns, tables.columns, id).weight;
    return static_cast<int>(sum);
}
