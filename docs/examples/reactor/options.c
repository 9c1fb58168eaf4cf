#include "options.h"

#include <ctype.h>

const char usage[] =
    "usage: ./run demo [option]...\n"
    "  --size small|large         68 or 355 nuclides (small)\n"
    "  --points N                 per nuclide, from 2 to 10000000 (11303)\n"
    "  --lookups N                from 1 to 10^15 (17000000)\n"
    "  --index bins|union|bisect  how a lookup finds its energy (bins)\n"
    "  --backend auto|gpu|host    where the lookups run (auto)\n"
    "  --save FILE                also save the tables\n"
    "  --load FILE                start from saved tables, which fix size, points and index\n"
    "  --no-verify                with --load: skip the checksums\n";

const char *const index_names[] = {"bins", "union", "bisect", NULL};

static lodge_status parse_choice(unsigned *choice, const char *flag, const char *value,
                                 const char *const *names) {
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(value, names[*choice]) == 0)
            return lodge_ok();
    return lodge_fail(LODGE_ERROR_ARGUMENT, "%s cannot be '%s'", flag, value);
}

static lodge_status parse_count(size_t *count, const char *flag, const char *value, size_t least,
                                size_t most) {
    char *end;
    *count = strtoull(value, &end, 10);
    if (isdigit((unsigned char)value[0]) && !*end && *count >= least && *count <= most)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_ARGUMENT, "%s takes a whole number from %zu to %zu, not '%s'",
                      flag, least, most, value);
}

enum {
    SIZE,
    POINTS,
    INDEX,
    LOOKUPS,
    BACKEND,
    SAVE,
    LOAD
};
static const char *const valued_flags[] = {"--size",    "--points", "--index", "--lookups",
                                           "--backend", "--save",   "--load",  NULL};

static lodge_status parse_value(options *parsed, unsigned which, const char *value) {
    const char *flag = valued_flags[which];
    unsigned choice;
    switch (which) {
    case SIZE:
        LODGE_TRY(parse_choice(&choice, flag, value, (const char *[]){"small", "large", NULL}));
        parsed->shape.nuclides = choice ? LARGE_NUCLIDE_COUNT : SMALL_NUCLIDE_COUNT;
        return lodge_ok();
    case POINTS:
        return parse_count(&parsed->shape.points, flag, value, 2, 10000000);
    case INDEX:
        LODGE_TRY(parse_choice(&choice, flag, value, index_names));
        parsed->shape.index = choice;
        return lodge_ok();
    case LOOKUPS:
        return parse_count(&parsed->lookup_count, flag, value, 1, 1000000000000000);
    case BACKEND:
        LODGE_TRY(parse_choice(&choice, flag, value,
                               (const char *[]){"auto", "gpu", "host", "cuda", NULL}));
        parsed->backend = choice > BACKEND_HOST ? BACKEND_GPU : choice; /* "cuda" means "gpu" */
        return lodge_ok();
    default:
        *(which == SAVE ? &parsed->save_path : &parsed->load_path) = value;
        return lodge_ok();
    }
}

lodge_status parse_options(options *parsed, char **arguments) {
    *parsed = (options){.shape = {SMALL_NUCLIDE_COUNT, STANDARD_POINT_COUNT, INDEX_BINS},
                        .lookup_count = STANDARD_LOOKUP_COUNT};
    const char *shaping_flag = NULL;
    for (; *arguments; ++arguments) {
        char *flag = *arguments, *value = strchr(flag, '=');
        unsigned which;
        if (strcmp(flag, "--help") == 0 || strcmp(flag, "--no-verify") == 0) {
            *(strcmp(flag, "--help") == 0 ? &parsed->wants_help : &parsed->skips_verification) =
                true;
            continue;
        }
        if (value)
            *value++ = '\0';
        if (parse_choice(&which, "", flag, valued_flags).code != LODGE_OK)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "unknown option '%s'", flag);
        value = value ? value : *++arguments;
        if (!value)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "%s needs a value", flag);
        LODGE_TRY(parse_value(parsed, which, value));
        shaping_flag = which <= INDEX ? flag : shaping_flag;
    }
    if (parsed->load_path && shaping_flag)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s cannot go with --load: the file decides it",
                          shaping_flag);
    if (parsed->skips_verification && !parsed->load_path)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "--no-verify goes with --load");
    return lodge_ok();
}
