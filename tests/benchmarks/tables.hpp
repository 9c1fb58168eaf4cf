// Groups of any number of byte tables, made at run time for the rows that move them.
#ifndef LODGE_TESTS_BENCH_TABLES_HPP
#define LODGE_TESTS_BENCH_TABLES_HPP

#include "bench.hpp"

#include <cmath>
#include <random>
#include <vector>

namespace bench {

using table = std::vector<unsigned char>;

// Sizes are log-uniform from 64 B to 16 KiB.
inline std::vector<table> random_tables(size_t count) {
    std::mt19937_64 random(count);
    std::uniform_real_distribution<double> exponent(6, 14);
    std::vector<table> tables(count);
    for (table &each : tables) {
        each.resize(static_cast<size_t>(std::exp2(exponent(random))));
        for (unsigned char &byte : each)
            byte = static_cast<unsigned char>(random());
    }
    return tables;
}

// A host value with one collection per table, appended one by one. The caller frees it.
inline lodge_member *build_group(const std::vector<table> &tables, lodge_backend *backend) {
    const lodge_field byte{"", "", LODGE_KIND_UNSIGNED, 0, 1, 1, 1, 0, nullptr, 0};
    std::vector<std::string> names(tables.size());
    std::vector<lodge_field> members;
    for (size_t number = 0; number < tables.size(); ++number) {
        const char *name = (names[number] = "table" + std::to_string(number)).c_str();
        members.push_back({name, name, LODGE_KIND_COLLECTION, 0, 4, 1, 1, 0, &byte, 1});
    }
    const lodge_field group{"tables",      "", LODGE_KIND_GROUP, 0, 0, 1, 1, 0, members.data(),
                            members.size()};
    lodge_schema *schema;
    lodge_member *root;
    const lodge_options options{backend, nullptr};
    check(lodge_schema_create(&schema, &group));
    check(lodge_store_create(&root, schema, &options));
    lodge_schema_release(schema);
    for (size_t number = 0; number < tables.size(); ++number)
        lodge_member_append(root + 1 + number, tables[number].data(), tables[number].size());
    return root;
}

} // namespace bench

#endif
