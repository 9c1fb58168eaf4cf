// What stops a checked build. ldg/ is headers only, so this program is checked in every build.
#undef LODGE_CHECKED
#define LODGE_CHECKED 1

#include <lodge/ldg/ldg.h>

#include <criterion/criterion.h>
#include <csignal>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

namespace {

LODGE_SHAPE(Mesh, 2);

alignas(16) const int six[6] = {0, 1, 2, 3, 4, 5};
const lodge::ldg_span numbers(six);

// What `mistake` prints before it aborts, in a process of its own.
std::string last_words_of(void (*mistake)()) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        mistake();
        _exit(0);
    }
    close(ends[1]);
    int ending = 0;
    char words[512] = {};
    waitpid(child, &ending, 0);
    const bool spoke = read(ends[0], words, sizeof words - 1) > 0;
    close(ends[0]);
    return spoke && WIFSIGNALED(ending) && WTERMSIG(ending) == SIGABRT ? words : "it did not stop";
}

// The message names this file.
#define assert_stops(text, ...)                                                               \
    do {                                                                                      \
        const std::string words = last_words_of([] { (void)(__VA_ARGS__); });                 \
        cr_assert(strstr(words.c_str(), text) && strstr(words.c_str(), "checked.cpp:"), "%s", \
                  words.c_str());                                                             \
    } while (0)

} // namespace

Test(checked, indexes_and_sub_spans_out_of_bounds_stop) {
    cr_assert_eq(numbers[5], 5);
    assert_stops("index 6 is out of bounds (size 6)", numbers[6]);
    assert_stops("index 2 is out of bounds (size 2)", numbers.subspan(1, 2)[2]);
    assert_stops("range 4..7 is out of bounds (size 6)", numbers.subspan(4, 3));
    assert_stops("out of bounds (size 0)", numbers.subspan(6).front());
    assert_stops("out of bounds (size 0)", numbers.subspan(6).back());
}

Test(checked, each_index_of_a_cell_is_held_to_its_own_extent) {
    static const Mesh mesh = {{2, 3}}, too_large = {{3, 3}};
    cr_assert_eq(lodge_cell(numbers, mesh, 1, 2), 5);
    assert_stops("index 3 is out of bounds in dimension 1 (extent 3)",
                 lodge_cell(numbers, mesh, 0, 3));
    assert_stops("index -1 is out of bounds in dimension 0 (extent 2)",
                 lodge_cell(numbers, mesh, -1, 0));
    assert_stops("index 6 is out of bounds (size 6)", lodge_cell(numbers, too_large, 2, 0));
}

Test(checked, a_rank_outside_its_team_stops) {
    static int tile[2];
    assert_stops("rank 0 is not in a team of 0", lodge::bulk_for_each(numbers, {0, 0}, [](int) {}));
    assert_stops("rank 4 is not in a team of 4", lodge::load_striped(tile, numbers, {4, 4}));
}

Test(checked, a_span_constructor_stops_at_a_refused_pointer) {
    assert_stops("the pointer is not aligned",
                 lodge::ldg_span(reinterpret_cast<const Mesh *>(six + 2), 1));
    assert_stops("the pointer is null", lodge::ldg_span(static_cast<const int *>(nullptr), 1));
}
