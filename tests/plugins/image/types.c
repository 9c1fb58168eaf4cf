/* The types and attributes of version 2. */
#include "files.h"
#include "forge.h"
#include "rich.h"

#include <lodge/image/header.h>

#include <math.h>

TestSuite(types, .init = enter_new_folder, .fini = remove_folder);

static void assert_text(const char *expected, Words_host_const_reference words, Words_range range) {
    cr_assert_eq(range.count, strlen(expected));
    cr_assert(memcmp(lodge_text_data(words, range), expected, range.count) == 0);
}

Test(types, the_committed_version_2_image_opens_and_is_what_is_written) {
    Rich_sealed rich;
    assert_ok(lodge_open(Rich, &rich, VERSION_2_IMAGE, NULL));
    const Rich_host_const_reference view = lodge_view(rich);
    const Atom iron = lodge_at(view.atoms, lodge_id(Atoms, 0));
    assert_text("iron", view.words, iron.name);
    assert_text("Two \"atoms\", no more", view.words, view.title);
    cr_assert_str_eq(iron.symbol, "Fe");
    cr_assert(lodge_from_float16(iron.radius) == 1.25F && lodge_from_bfloat16(iron.weight) == 56);
    cr_assert(iron.form.imag == -0.5F && iron.shells[1][2][0] == 11);
    cr_assert_str_eq(lodge_attribute(rich, NULL, "version"), "3");
    cr_assert_str_eq(lodge_attribute(rich, "atoms", "checked"), "");
    lodge_free(&rich);

    assert_ok(make_rich(&rich));
    const byte_string written = image_of(lodge_untyped(rich));
    lodge_free(&rich);
    lodge_member *root;
    assert_ok(lodge_image_open(&root, NULL, VERSION_2_IMAGE, NULL));
    const byte_string again = image_of(root);
    cr_assert(file_holds(VERSION_2_IMAGE, written) && file_holds(VERSION_2_IMAGE, again));
    assert_ok(lodge_store_free(root));
    free(written.data), free(again.data);
}

/* Saves one item of zeros under one declaration, and opens it under another. */
static lodge_status open_as(lodge_describer declared, lodge_describer stored) {
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_declare(&schema, stored));
    assert_ok(lodge_store_create(&root, schema, NULL));
    lodge_schema_release(schema);
    assert_ok(lodge_member_resize(root, &(size_t){1}, true));
    assert_ok(lodge_store_seal(root));
    assert_ok(lodge_image_save("file", root, NULL));
    assert_ok(lodge_store_free(root));
    root = NULL;
    assert_ok(lodge_schema_declare(&schema, declared));
    const lodge_status status = lodge_image_open(&root, schema, "file", NULL);
    lodge_schema_release(schema);
    assert_ok(lodge_store_free(root));
    return status;
}

#define OPEN_AS(Declared, Stored) open_as(lodge_declaration(Declared), lodge_declaration(Stored))
#define assert_alike(Left, Right)    \
    assert_ok(OPEN_AS(Left, Right)); \
    assert_ok(OPEN_AS(Right, Left))
#define assert_differ(text, Declared, Stored) \
    assert_fails(LODGE_ERROR_MISMATCH, text, OPEN_AS(Declared, Stored))

LODGE_KEY(Any);
#define OF(Name, Type) LODGE_KEYED_COLLECTION(Name, Type, Any)
#define ARRAYS_OF(Name, Type, dimensions)      \
    LODGE_ARRAY(Name##Item, Type, dimensions); \
    OF(Name, Name##Item)

typedef struct TwoBytes {
    unsigned char bytes[2];
} TwoBytes;
OF(Halves, lodge_float16);
OF(Brains, lodge_bfloat16);
OF(Unknowns, TwoBytes);

Test(types, a_half_never_opens_as_a_bfloat16) {
    assert_differ("float16 in the image, but bfloat16", Brains, Halves);
    assert_differ("bfloat16 in the image, but float16", Halves, Brains);
    assert_alike(Halves, Unknowns);
    assert_alike(Brains, Unknowns);
}

#define TWO_INTS(X) X(int, real) X(int, imag)
LODGE_RECORD(TwoInts, TWO_INTS);
OF(IntPairs, TwoInts);
OF(Complexes, lodge_complex64);
OF(Builtins, float _Complex);
OF(Doubles, double);
ARRAYS_OF(FloatPairs, float, [2]);

Test(types, a_complex_number_is_two_floats_and_nothing_else) {
    assert_alike(Complexes, Builtins);
    assert_alike(Complexes, FloatPairs);
    assert_differ("complex64 in the image, but float64", Doubles, Complexes);
    assert_differ("complex64 in the image, but record", IntPairs, Complexes);
}

ARRAYS_OF(Letters, char, [4]);
ARRAYS_OF(OnIntel, signed char, [4]);
ARRAYS_OF(OnArm, unsigned char, [4]);
ARRAYS_OF(Flags, bool, [4]);

Test(types, plain_char_opens_as_bytes_of_either_sign) {
    assert_alike(Letters, OnIntel);
    assert_alike(Letters, OnArm);
    assert_differ("int8[4] in the image, but uint8[4]", OnArm, OnIntel);
    assert_differ("char[4] in the image, but bool[4]", Flags, Letters);
}

ARRAYS_OF(Cubes, float, [2][3][4]);
ARRAYS_OF(Turned, float, [2][4][3]);
ARRAYS_OF(Folded, float, [2][12]);
ARRAYS_OF(Deep, char, [2][1][2][3][2][2][2][5][7]);

Test(types, every_dimension_is_kept_and_compared) {
    assert_differ("float32[2][3][4] in the image, but float32[2][4][3]", Turned, Cubes);
    assert_alike(Cubes, Folded);
    lodge_schema *schema;
    size_t shape[LODGE_MAX_RANK];
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Deep)));
    cr_assert_eq(lodge_field_shape(shape, lodge_schema_entry(schema, 0)->element->fields), 8);
    cr_assert_arr_eq(shape, ((size_t[]){2, 1, 2, 3, 2, 2, 2, 35}), sizeof shape);
    lodge_schema_release(schema);
}

#define FIRST(X) X(ICE, 0, "ice") X(WATER, 1, "water")
#define SWAPPED(X) X(WATER2, 0, "water") X(ICE2, 1, "ice")
#define GROWN(X) X(ICE3, 0, "ice") X(WATER3, 1, "water") X(STEAM3, 2, "steam")
LODGE_ENUM(First, uint8_t, FIRST);
LODGE_ENUM(Swapped, uint8_t, SWAPPED);
LODGE_ENUM(Grown, uint8_t, GROWN);
OF(Firsts, First);
OF(Swappeds, Swapped);
OF(Growns, Grown);
OF(Bytes, uint8_t);

Test(types, a_reordered_enum_is_noticed_and_a_longer_one_opens) {
    assert_differ("ice is 0 in the image, but 1 in the program", Swappeds, Firsts);
    assert_differ("its enum has steam in the image, but not in the program", Firsts, Growns);
    assert_ok(OPEN_AS(Growns, Firsts));
    assert_alike(Firsts, Bytes);
}

/* By IEEE 754's formula for a binary16 value. */
static double value_of_half(unsigned bits) {
    const int exponent = (int)(bits >> 10);
    return exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : ldexp(bits, -24);
}

Test(types, short_floats_convert_exactly_and_round_to_even) {
    for (unsigned bits = 0; bits < 0x7C00; ++bits) {
        const float value = (float)value_of_half(bits);
        const float tie = (float)((value_of_half(bits) + value_of_half(bits + 1)) / 2);
        if (lodge_from_float16((lodge_float16){(uint16_t)bits}) != value ||
            lodge_to_float16(-value).bits != (bits | 0x8000) ||
            lodge_to_float16(tie).bits != bits + bits % 2 ||
            lodge_to_float16(nextafterf(tie, 0)).bits != bits ||
            lodge_to_float16(nextafterf(tie, INFINITY)).bits != bits + 1)
            cr_assert_fail("at %#x", bits);
    }
    cr_assert(isinf(lodge_from_float16(lodge_to_float16(1e9F))));
    cr_assert(isnan(lodge_from_float16(lodge_to_float16(NAN))));
    cr_assert(isnan(lodge_from_bfloat16(lodge_to_bfloat16(NAN))));
    cr_assert_eq(lodge_from_bfloat16(lodge_to_bfloat16(257)), 256);
    cr_assert_eq(lodge_from_bfloat16(lodge_to_bfloat16(259)), 260);
}

static lodge_status seal_text(const char *text, unsigned first, unsigned count) {
    Rich_host_value building;
    Rich_sealed sealed;
    assert_ok(lodge_create(Rich, &building, NULL));
    lodge_append_text(building.words, text);
    *building.title = lodge_range(Words, first, count);
    const lodge_status status = lodge_seal(&sealed, &building);
    lodge_free(&building), lodge_free(&sealed);
    return status;
}

Test(types, text_must_be_utf8_and_a_string_must_not_split_a_character) {
    assert_ok(seal_text("a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xF4\x8F\xBF\xBF", 1, 5));
    static const char *const wrong[] = {"a\x80",
                                        "a\xC1\xBF",
                                        "a\xE0\x9F\xBF",
                                        "a\xED\xA0\x80",
                                        "a\xF0\x8F\xBF\xBF",
                                        "a\xF4\x90\x80\x80",
                                        "a\xF5\x80\x80\x80",
                                        "a\xE2\x82",
                                        "a\xC3z"};
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; ++index)
        assert_fails(LODGE_ERROR_CONTENTS, "words[1]: it is not UTF-8",
                     seal_text(wrong[index], 0, 0));
    assert_fails(LODGE_ERROR_CONTENTS, "title: range 0..1 splits", seal_text("\xC3\xA9", 0, 1));
    assert_fails(LODGE_ERROR_CONTENTS, "title: range 1..2 splits", seal_text("\xC3\xA9", 1, 1));
}

Test(types, an_edit_that_breaks_a_character_is_not_saved) {
    Rich_sealed rich;
    Words_host_span span;
    assert_ok(lodge_open(Rich, &rich, VERSION_2_IMAGE, NULL));
    assert_ok(lodge_edit(&span, rich.words, lodge_range(Words, 6, 1)));
    *lodge_data(span) = 'e';
    assert_fails(LODGE_ERROR_CONTENTS, "words[5]: it is not UTF-8", lodge_save("file", rich, NULL));
    lodge_free(&rich);
}

Test(types, attributes_are_replaced_removed_and_kept_through_a_reopen) {
    Rich_sealed rich;
    Rich_host_value building;
    assert_ok(make_rich(&rich));
    assert_ok(lodge_set_attribute(rich, NULL, "version", lodge_attribute(rich, NULL, "source")));
    assert_ok(lodge_set_attribute(rich, NULL, "source", NULL));
    assert_ok(lodge_set_attribute(rich, NULL, "absent", NULL));
    assert_ok(lodge_set_attribute(rich.voxels, "state", "note", "h\xC3\xA9"));
    assert_ok(lodge_reopen(&building, &rich));
    assert_ok(lodge_seal(&rich, &building));
    assert_ok(lodge_save("file", rich, NULL));
    lodge_free(&rich);
    assert_ok(lodge_open(Rich, &rich, "file", NULL));
    cr_assert_str_eq(lodge_attribute(rich, "", "version"), "a test");
    cr_assert_str_eq(lodge_attribute(rich, "voxels.state", "note"), "h\xC3\xA9");
    cr_assert(!lodge_attribute(rich, NULL, "source") && !lodge_attribute(rich, "none", "note"));

    assert_fails(LODGE_ERROR_ARGUMENT, "no member none",
                 lodge_set_attribute(rich, "none", "k", ""));
    assert_fails(LODGE_ERROR_ARGUMENT, "needs a key", lodge_set_attribute(rich, NULL, "", ""));
    assert_fails(LODGE_ERROR_ARGUMENT, "not UTF-8", lodge_set_attribute(rich, NULL, "k", "\xFF"));
    char key[LODGE_MAX_NAME + 2] = "";
    for (unsigned count = 0; count < LODGE_MAX_ATTRIBUTES; ++count) {
        (void)snprintf(key, sizeof key, "%u", count);
        if (lodge_set_attribute(rich, "notes", key, key).code != LODGE_OK)
            cr_assert_fail("attribute %u", count);
    }
    assert_fails(LODGE_ERROR_LIMIT, "notes: its attributes",
                 lodge_set_attribute(rich, "notes", "k", ""));
    memset(key, 'k', sizeof key - 1);
    assert_fails(LODGE_ERROR_LIMIT, "key is past", lodge_set_attribute(rich, NULL, key, ""));
    lodge_free(&rich);
}

static image_node *first_node(byte_string image, uint32_t kind) {
    image_node *node = (image_node *)(image.data + sizeof(image_header));
    while (node->kind != kind)
        ++node;
    return node;
}

static lodge_status open_forged(byte_string image) {
    forge_checksums(image.data, image.size);
    Rich_sealed rich;
    const lodge_status status = lodge_open_memory(Rich, &rich, image.data, image.size, NULL);
    lodge_free(&rich);
    free(image.data);
    return status;
}

#define assert_refused(kind, change, text)                          \
    do {                                                            \
        const byte_string image = read_file(VERSION_2_IMAGE);       \
        first_node(image, kind)->change;                            \
        assert_fails(LODGE_ERROR_FORMAT, text, open_forged(image)); \
    } while (false)

Test(types, notes_that_lie_are_refused) {
    assert_refused(NOTE_DIMENSION, count = 5, "its shape is not its rows and columns");
    assert_refused(NOTE_DIMENSION, count = UINT64_C(1) << 63, "its shape is not");
    assert_refused(NOTE_DIMENSION, kind = 15, "no known kind");
    assert_refused(NOTE_ENUMERATOR, offset = 128, "a value that its integer holds");
    assert_refused(NOTE_ENUMERATOR, kind = NOTE_ATTRIBUTE, "a note belongs to nothing");
    assert_refused(NOTE_ATTRIBUTE, kind = NOTE_DIMENSION, "a note belongs to nothing");
    assert_refused(NOTE_ATTRIBUTE, name = 0, "its attributes have no keys");
    assert_refused(LODGE_KIND_SIGNED, meaning = LODGE_MEANS_CHAR, "does not suit its kind");
    assert_refused(LODGE_KIND_FLOAT, meaning = LODGE_MEANS_BFLOAT16, "does not suit its kind");
    assert_refused(LODGE_KIND_OPAQUE, meaning = LODGE_MEANS_COMPLEX, "does not suit its kind");
    assert_refused(LODGE_KIND_RANGE, meaning = LODGE_MEANS_TEXT, "does not suit its kind");
    assert_refused(LODGE_KIND_FLOAT, meaning = 6, "no known kind");

    const byte_string image = read_file(VERSION_2_IMAGE);
    image.data[text_offset((image_header *)image.data) + first_node(image, NOTE_ATTRIBUTE)->label] =
        0xFF;
    assert_fails(LODGE_ERROR_FORMAT, "value is not UTF-8", open_forged(image));
}

Test(types, a_header_is_for_a_group_or_a_collection) {
    Rich_host_value rich;
    char *text;
    assert_ok(lodge_create(Rich, &rich, NULL));
    assert_ok(lodge_image_header(&text, lodge_untyped(rich.atoms), NULL));
    cr_assert(strstr(text, "LODGE_KEYED_COLLECTION(Atoms, AtomsItem, Atoms);"), "%s", text);
    free(text);
    const lodge_member *root = lodge_untyped(rich);
    const lodge_schema *schema = lodge_store_describe(root).schema;
    assert_fails(LODGE_ERROR_ARGUMENT, "title: cannot declare it without its group",
                 lodge_image_header(&text, root + lodge_schema_find(schema, "title"), NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "without its group",
                 lodge_image_header(&text, lodge_untyped(rich.voxels.state), NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "declare", lodge_image_header(&text, NULL, NULL));
    cr_assert(!text);
    lodge_free(&rich);
}
