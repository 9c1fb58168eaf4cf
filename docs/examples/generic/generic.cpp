#include "tables.hpp"

#include <cstdio>

int main() try {
    const auto narrow = build<single::Tables_host_value>(0);
    const auto wide = build<twice::Tables<LODGE_VALUE, LODGE_HOST>>(0);
    std::printf("float %g, double %g\n", evaluate(lodge::view(narrow), 1),
                evaluate(lodge::view(wide), 1));
} catch (const lodge::error &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
