// Tables and calculators that are written once, for any precision and any space.
#ifndef GENERIC_TABLES_HPP
#define GENERIC_TABLES_HPP

#include <lodge/lodge.hpp>

// Classes that the program already has.
template <class Key> class OpaqueId {
public:
    LODGE_HOST_DEVICE explicit OpaqueId(uint32_t number) : number_(number) {}
    LODGE_HOST_DEVICE uint32_t get() const { return number_; }

private:
    uint32_t number_;
};
template <class Unit, class Real> struct Quantity { Real value; };
struct Mev {
    static constexpr const char *label = "MeV";
};

template <class Key> struct lodge::element_traits<OpaqueId<Key>> { using id = Key; };
template <class Unit, class Real> struct lodge::element_traits<Quantity<Unit, Real>> {
    using number = Real;
    static constexpr const char *unit = Unit::label;
};

#define LINE_FIELDS(X) X(Energy, low) X(Real, slopes, [2][6])
#define TABLE_MEMBERS(X) X(Lines, lines) X(Choices, choices)
#define DECLARE_TABLES(Precision)                                   \
    using Real = Precision;                                         \
    using Energy = Quantity<Mev, Real>;                             \
    LODGE_RECORD(LineData, LINE_FIELDS);                            \
    struct Line : LineData {                                        \
        LODGE_NATIVE_MEMBER Real at(Real energy, int shell) const { \
            return (energy - low.value) * slopes[shell][0];         \
        }                                                           \
    };                                                              \
    LODGE_DESCRIBE_AS(Line, LineData);                              \
    LODGE_COLLECTION(Lines, Line);                                  \
    LODGE_COLLECTION(Choices, OpaqueId<Lines_id>);                  \
    LODGE_TEMPLATE_GROUP(Tables, TABLE_MEMBERS)

namespace single {
DECLARE_TABLES(float);
}
namespace twice {
DECLARE_TABLES(double);
}

template <template <unsigned, unsigned> class Tables, unsigned Space>
LODGE_NATIVE auto evaluate(const Tables<LODGE_CONST_REFERENCE, Space> &tables, int shell) {
    const auto chosen = lodge_front(tables.choices); // an OpaqueId
    const auto &line = *lodge_pointer_to(tables.lines, chosen);
    return line.at(6, shell);
}

// One line that starts at 1 MeV, with a slope of 2.5 in shell 1, and a choice of line `chosen`.
template <class Value> auto build(uint32_t chosen) {
    auto tables = lodge::create<Value>();
    const auto id = lodge::extend(tables->lines, 1).first;
    tables->lines[id].low = {1};
    tables->lines[id].slopes[1][0] = 2.5;
    lodge::push(tables->choices, OpaqueId<std::decay_t<decltype(id)>>(chosen));
    return lodge::seal(std::move(tables));
}

#endif
