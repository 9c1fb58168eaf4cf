/* The `lodge` command: its arguments and exit codes. */
#include "../src/format.h"
#include "command.h"

#include <lodge/image/header.h>

#include <ctype.h>
#include <errno.h>

enum {
    EXIT_DIFFERENT = 1,
    EXIT_TROUBLE = 2 /* a usage error, or any failure of diff */
};

static const char usage[] = "usage: lodge inspect FILE [--json]\n"
                            "       lodge dump FILE COLLECTION [--range A:B] [--no-verify]\n"
                            "       lodge verify FILE\n"
                            "       lodge header FILE [--name NAME]\n"
                            "       lodge diff FILE OTHER\n"
                            "       lodge --help | --version\n";

static const char help[] =
    "\n"
    "  inspect       list an image's collections, without reading their items\n"
    "    --json        as JSON\n"
    "  dump          print a collection, scalar or structure of arrays as CSV\n"
    "    --range A:B   only items A up to, but not including, B; either may be left out\n"
    "    --no-verify   skip the checksums and stored ids, as for a damaged file\n"
    "  verify        check every checksum, bound and stored id\n"
    "  header        print a header, for C, C++ and CUDA, that declares the image's group\n"
    "    --name NAME   what to call the group\n"
    "  diff          compare two images' types, attributes and values, by name\n"
    "\n"
    "It exits with 0 on success, 1 if the file or the request fails, and 2 for a usage error.\n"
    "diff exits with 0 if the images are alike, 1 if they differ, and 2 on any failure.\n";

typedef enum verb {
    INSPECT,
    DUMP,
    VERIFY,
    HEADER,
    DIFF,
    VERB_COUNT
} verb;

static const char *const verbs[] = {"inspect", "dump", "verify", "header", "diff"};

typedef struct request {
    verb verb;
    const char *words[3]; /* the verb, the file, and the collection or the other file */
    const char *name;
    size_t word_count, first, end;
    bool wants_help, wants_version, wants_json, has_range, skips_verification;
} request;

#define MISUSE(...) lodge_fail(LODGE_ERROR_ARGUMENT, __VA_ARGS__)

/* Leaves `*number` as it is if there are no digits. */
static const char *parse_index(size_t *number, const char *text) {
    if (!isdigit((unsigned char)*text))
        return text;
    char *end;
    *number = strtoull(text, &end, 10);
    return *number == SIZE_MAX ? text : end;
}

static lodge_status parse_range(request *asked, const char *text) {
    if (!text)
        return MISUSE("--range needs a value, such as 10:20");
    asked->has_range = true;
    asked->first = 0;
    asked->end = SIZE_MAX;
    const char *colon = parse_index(&asked->first, text);
    if (*colon != ':' || *parse_index(&asked->end, colon + 1) || asked->first > asked->end)
        return MISUSE("--range takes A:B, with whole numbers and A <= B, not '%s'", text);
    return lodge_ok();
}

/* Moves `*argument` past a value that the option takes. */
static lodge_status parse_option(request *asked, char ***argument) {
    const char *option = **argument;
    if (strcmp(option, "--range") == 0)
        return parse_range(asked, *++*argument);
    if (strncmp(option, "--range=", strlen("--range=")) == 0)
        return parse_range(asked, strchr(option, '=') + 1);
    if (strcmp(option, "--name") == 0 || strncmp(option, "--name=", strlen("--name=")) == 0) {
        asked->name = strchr(option, '=') ? strchr(option, '=') + 1 : *++*argument;
        return asked->name ? lodge_ok() : MISUSE("--name needs a value, such as Tables");
    }
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
        asked->wants_help = true;
    else if (strcmp(option, "--version") == 0)
        asked->wants_version = true;
    else if (strcmp(option, "--json") == 0)
        asked->wants_json = true;
    else if (strcmp(option, "--no-verify") == 0)
        asked->skips_verification = true;
    else
        return MISUSE("unknown option '%s'", option);
    return lodge_ok();
}

static lodge_status check_verb(request *asked) {
    if (asked->word_count == 0)
        return MISUSE("no command was given");
    while (asked->verb < VERB_COUNT && strcmp(asked->words[0], verbs[asked->verb]) != 0)
        ++asked->verb;
    if (asked->verb == VERB_COUNT)
        return MISUSE("unknown command '%s'", asked->words[0]);
    if (asked->word_count != (asked->verb == DUMP || asked->verb == DIFF ? 3 : 2))
        return MISUSE("%s takes %s", asked->words[0],
                      asked->verb == DUMP   ? "a file and a collection"
                      : asked->verb == DIFF ? "two files"
                                            : "one file");
    if (asked->name && asked->verb != HEADER)
        return MISUSE("--name goes with header");
    if (asked->wants_json && asked->verb != INSPECT)
        return MISUSE("--json goes with inspect");
    if ((asked->has_range || asked->skips_verification) && asked->verb != DUMP)
        return MISUSE("%s goes with dump", asked->has_range ? "--range" : "--no-verify");
    return lodge_ok();
}

static lodge_status parse(request *asked, char **argument) {
    *asked = (request){.words = {"", "", ""}, .end = SIZE_MAX};
    for (bool takes_options = true; *argument; ++argument) {
        if (takes_options && strcmp(*argument, "--") == 0)
            takes_options = false;
        else if (takes_options && (*argument)[0] == '-')
            LODGE_TRY(parse_option(asked, &argument));
        else if (asked->word_count++ < sizeof asked->words / sizeof *asked->words)
            asked->words[asked->word_count - 1] = *argument;
    }
    return asked->wants_help || asked->wants_version ? lodge_ok() : check_verb(asked);
}

/* The root is to be freed even after a failure. */
static lodge_status open_file(image_file *file, const char *path, bool trusts_payload) {
    *file = (image_file){.path = path};
    LODGE_TRY(lodge_image_open(&file->root, NULL, path,
                               &(lodge_image_options){.trusts_payload = trusts_payload}));
    image_header header;
    FILE *stream = fopen(path, "rbe");
    const bool is_read = stream && fread(&header, sizeof header, 1, stream) == 1;
    if (stream)
        (void)fclose(stream);
    if (!is_read)
        return lodge_fail(LODGE_ERROR_SYSTEM, "%s: cannot read its header again", path);
    file->bytes = header.payload_offset + header.payload_bytes;
    file->version = header.version;
    return lodge_ok();
}

static lodge_status print_header(const lodge_member *root, const char *name) {
    char *text;
    LODGE_TRY(lodge_image_header(&text, root, name));
    (void)fputs(text, stdout);
    free(text);
    return lodge_ok();
}

static lodge_status compare(bool *differs, const image_file *file, const char *other_path) {
    image_file other;
    const lodge_status status = open_file(&other, other_path, false);
    *differs = status.code == LODGE_OK && print_differences(file, &other);
    (void)lodge_store_free(other.root);
    return status;
}

static lodge_status report(bool *differs, const request *asked, const image_file *file) {
    switch (asked->verb) {
    case DUMP:
        return print_csv(file->root, asked->words[2], asked->first, asked->end);
    case HEADER:
        return print_header(file->root, asked->name);
    case DIFF:
        return compare(differs, file, asked->words[2]);
    case VERIFY:
        print_text(stdout, file->path);
        puts(": sound");
        return lodge_ok();
    default:
        (asked->wants_json ? print_json : print_table)(file);
        return lodge_ok();
    }
}

static lodge_status serve(bool *differs, const request *asked) {
    if (asked->wants_help || asked->wants_version) {
        if (asked->wants_help)
            printf("%s%s", usage, help);
        else
            printf("lodge %s\n", lodge_version());
        return lodge_ok();
    }
    const bool reads_no_items = asked->verb == INSPECT || asked->verb == HEADER;
    image_file file;
    lodge_status status =
        open_file(&file, asked->words[1], reads_no_items || asked->skips_verification);
    if (status.code == LODGE_OK)
        status = report(differs, asked, &file);
    (void)lodge_store_free(file.root);
    return status;
}

int main(int argc, char **argv) {
    request asked;
    lodge_status status = parse(&asked, argv + (argc > 0));
    const bool is_misused = status.code != LODGE_OK;
    bool differs = false;
    if (!is_misused)
        status = serve(&differs, &asked);
    if (status.code == LODGE_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = lodge_fail(LODGE_ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    if (status.code == LODGE_OK)
        return differs ? EXIT_DIFFERENT : EXIT_SUCCESS;
    (void)fputs("lodge: ", stderr);
    print_text(stderr, status.message);
    (void)fprintf(stderr, "\n%s", is_misused ? usage : "");
    return is_misused || asked.verb == DIFF ? EXIT_TROUBLE : EXIT_FAILURE;
}
