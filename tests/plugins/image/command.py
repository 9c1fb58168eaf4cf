"""The `lodge` command, against the independent reader and writer in image_format.py."""

import json
import math
import random
import re
import struct

import image_format
import random_images
import toolchain
from commanding import HOSTILE_NAMES, RICH, SAMPLE, CommandTest
from image_format import CHAR, FLOAT, ID, RECORD, SIGNED, UNSIGNED, Node, collection


def parse_cell(cell, like):
    return bytes.fromhex(cell[2:]) if isinstance(like, bytes) else type(like)(cell)


class Command(CommandTest):
    def test_dump_agrees_with_another_reader_on_every_member(self):
        members = image_format.read(SAMPLE.read_bytes())
        self.assertEqual(members["tracks.covariance"][4], [400, 401, 402, 410, 411, 412])
        self.assertEqual(len(members), 13)
        for path, items in members.items():
            rows = self.dump(SAMPLE, path)[1:]
            self.assertEqual([len(row) for row in rows], [len(item) for item in items])
            parsed = [list(map(parse_cell, rows[at], item)) for at, item in enumerate(items)]
            self.assertEqual(parsed, items, path)

    def test_dump_has_a_heading_for_each_field(self):
        self.assertEqual(
            self.lodge("dump", SAMPLE, "tables.materials", "--range", "3:4"),
            "is_fissile,density,fractions.first,fractions.count,parent,phase,"
            "tint[0],tint[1],tint[2]\n1,4,3,3,2,0,3,3,3\n",
        )
        heading, row = self.dump(SAMPLE, "tracks", "--range=4:")
        self.assertEqual(heading[:3], ["material", "covariance[0][0]", "covariance[0][1]"])
        self.assertEqual(row, ["4", "400", "401", "402", "410", "411", "412"])
        self.assertEqual(self.dump(SAMPLE, "offsets", "--range", ":0"), [["offsets"]])

    def test_dump_shows_text_names_and_every_dimension(self):
        heading, iron, helium = self.dump(RICH, "atoms")
        self.assertEqual(
            heading[5:9], ["form.real", "form.imag", "shells[0][0][0]", "shells[0][0][1]"]
        )
        self.assertEqual(iron[:7], ["Fe", "SOLID", "iron", "1.25", "56", "26", "-0.5"])
        self.assertEqual((helium[2], heading[-1], iron[-1]), ("hélium", "shells[1][2][1]", "12"))
        self.assertEqual(self.dump(RICH, "title")[1], ['Two "atoms", no more'])
        self.assertEqual(self.dump(RICH, "notes")[1:], [[""], ["'=1+1"]])
        heading, row = self.dump(RICH, "voxels")
        self.assertEqual((heading[4], row[0], row[4]), ("moments[1][0][0]", "not known", "4"))

    def test_a_string_cannot_drive_a_terminal_or_leave_its_cell(self):
        data = b"".join(name.ljust(12, b"\0") for name in HOSTILE_NAMES)
        path = self.image_of(Node(UNSIGNED, 1, rows=12, meaning=CHAR), data)
        self.assertTrue(self.lodge("dump", path, "data").replace("\n", "").isprintable())
        cells = [cell for (cell,) in self.dump(path, "data")[1:]]
        self.assertEqual(len(set(cells)), len(HOSTILE_NAMES))
        self.assertEqual([cell for cell in cells if cell[0] in "=+-@ " or ";" in cell], [])

    def test_inspect_gives_the_version_attributes_and_details(self):
        root, _ = image_format.read_root(RICH.read_bytes())
        report = json.loads(self.lodge("inspect", "--json", RICH))
        stored = {note.name.decode(): note.label.decode() for note in root.notes}
        self.assertEqual(stored, {"source": "a test", "version": "3"})
        self.assertEqual(report["attributes"], {"": stored, "atoms": {"checked": ""}})
        fields = {field["name"]: field for field in report["collections"][2]["element"]["fields"]}
        self.assertEqual(fields["state"]["enumerators"], {"not known": -1, "SOLID": 0, "GAS": 7})
        self.assertEqual(
            (fields["shells"]["dimensions"], fields["form"]["meaning"]), ([2, 3, 2], "complex")
        )
        self.assertRegex(self.lodge("inspect", RICH), r"(?s)version 2\n  @source = a test.*7 = GAS")
        self.assertIn("format version 1", self.lodge("inspect", SAMPLE))

    def test_floats_read_back_bit_for_bit(self):
        source = random.Random(1)
        for code in ("<e", "<f", "<d"):
            size = struct.calcsize(code)
            edges = [struct.pack(code, x) for x in (0.0, -0.0, 0.1, math.inf, -math.inf)]
            values = [*edges, (1).to_bytes(size, "little")]
            values += [source.randbytes(size) for _ in range(3000)]
            values = [value for value in values if not math.isnan(*struct.unpack(code, value))]
            rows = self.dump(self.image_of(Node(FLOAT, size), b"".join(values)), "data")[1:]
            self.assertEqual([struct.pack(code, float(cell)) for (cell,) in rows], values)

    def test_nans_and_extreme_integers_keep_their_bits(self):
        nans = struct.pack("<3I", 0x7FC00000, 0xFFC00000, 0x7FC00001)
        cases = [
            (Node(FLOAT, 4), nans, "nan -nan nan(0x400001)"),
            (Node(SIGNED, 1), b"\x80\x7f", "-128 127"),
            (Node(UNSIGNED, 8), b"\xff" * 8, "18446744073709551615"),
        ]
        for element, data, cells in cases:
            printed = self.lodge("dump", self.image_of(element, data), "data")
            self.assertEqual(printed.split()[1:], cells.split())

    def test_names_stay_text_in_terminals_spreadsheets_and_json(self):
        names = [*HOSTILE_NAMES, "énergie".encode()]
        fields = [Node(UNSIGNED, 1, name, offset=at) for at, name in enumerate(names)]
        record = Node(RECORD, len(names), fields=fields, label=b"\x1b]0;title\x07")
        collections = {b"data": (record, bytes(len(names))), b"\x1b[1m": (Node(FLOAT, 4), b"")}
        path = self.file_of(image_format.write(collections))

        heading, row = self.dump(path, "data")
        self.assertEqual((len(set(heading)), len(row)), (len(names), len(names)))
        self.assertEqual((heading[0], heading[-1]), ("'=1+1", "énergie"))
        for cell in heading:
            self.assertRegex(cell, r"^['aé\\][^;]*$")
        described = self.lodge("inspect", path, "--json")
        stored = json.loads(described)["collections"][0]["element"]["fields"]
        self.assertEqual([x["name"] for x in stored], [x.decode(errors="replace") for x in names])
        outputs = [described, self.lodge("inspect", path), self.lodge("dump", path, "data")]
        for output in [*outputs, self.lodge("dump", path, b"\x1b[2J\x9b", code=1)]:
            self.assertTrue(output.replace("\n", "").isprintable(), output)

    def test_inspect_gives_layouts_counts_bytes_and_shares(self):
        report = json.loads(self.lodge("inspect", "--json", SAMPLE))
        members = {member["name"]: member for member in report["collections"]}
        materials, size = members["tables.materials"], SAMPLE.stat().st_size
        self.assertEqual((report["bytes"], materials["count"], materials["bytes"]), (size, 5, 240))
        self.assertAlmostEqual(materials["share"], 240 / size, places=6)
        offsets = [field["offset"] for field in materials["element"]["fields"]]
        self.assertEqual(offsets, [0, 8, 16, 24, 28, 32])
        self.assertEqual(members["tracks.covariance"]["planes"], [2, 3])
        table = self.lodge("inspect", SAMPLE)
        self.assertRegex(table, rf"tables.materials +5 +240 +{24000 / size:.1f}% +record<Material>")
        self.assertRegex(table, r"\+16 +fractions: range32<Reals>")

    def test_no_name_escapes_into_a_headers_code(self):
        for path in [SAMPLE, RICH, *map(self.file_of, random_images.images(20))]:
            code = re.sub(r'"[^"\n]*"', "", self.lodge("header", path)).replace("\\\n", "")
            self.assertRegex(
                code.partition("\n")[2], re.compile(r"\A[\w\s#<>/.,;()\[\]{}=-]*\Z", re.ASCII)
            )

    def header_of(self, root, *options, code=0):
        path = self.file_of(image_format.write_root(root))
        return self.lodge("header", path, *options, code=code)

    def test_a_header_keeps_wide_ids_and_unsigned_enums(self):
        top = Node(image_format.ENUMERATOR, name=b"top", offset=2**64 - 1)
        lone = collection(b"2", Node(UNSIGNED, 8, meaning=image_format.ENUM, notes=[top]), b"")
        lone.size = 8
        self.assertRegex(self.header_of(lone), r"(?s), 18446744073709551615U, .*KEY64\(Tables\)")

    def test_a_header_names_a_lone_collection_after_the_key_of_its_ids(self):
        lone = collection(b"tree", Node(ID, 4, label=b"Nodes"), b"")
        self.assertIn("COLLECTION(Nodes, Nodes_id, Nodes)", self.header_of(lone, "--name=Nodes"))

    def test_only_a_list_of_keys_makes_a_tagged_id(self):
        for keys, is_tagged in (b"|A|B", True), (b"A", False):
            fields = [Node(UNSIGNED, 4, b"tag"), Node(ID, 4, b"index", label=keys, offset=4)]
            header = self.header_of(collection(b"shapes", Node(RECORD, 8, fields=fields), b""))
            self.assertEqual("LODGE_TAGGED_ID" in header, is_tagged, header)

    def test_a_header_declares_a_lookup_only_as_it_is_stored(self):
        def group(name, members, pool, key=b""):
            first, second, *rest = members.split()
            fields = [collection(first, Node(FLOAT, 8), b"", key), collection(second, pool, b"")]
            fields += [collection(each, Node(FLOAT, 8), b"") for each in rest]
            return Node(image_format.GROUP, 0, name, fields)

        def curves(pool, name=b"a", key=b""):
            return group(name, b"curves reals buckets digests", pool, key)

        def maps(*fields):
            keys = Node(UNSIGNED, 4, b"keys")
            return group(b"a", b"maps buckets", Node(RECORD, 8, fields=[keys, *fields]))

        def ids(kind, key=b""):
            return Node(kind, 4, b"ids", label=key, offset=4)

        double, own_key = Node(FLOAT, 8), ["LODGE_MAPS(EosA, uint32_t, EosATarget);"]
        for members, expected in [
            ([curves(double)], ["LODGE_CURVES(EosA, double);"]),
            ([curves(Node(FLOAT, 2))], []),
            ([curves(Node(UNSIGNED, 8))], []),
            ([curves(double, key=b"|A|B")], []),
            ([group(b"a", b"curves reals buckets digests more", double)], []),
            ([group(b"a", b"curves reals", double)], []),
            (
                [curves(Node(FLOAT, 4), b"a", b"Same"), curves(double, b"b", b"Same")],
                ["LODGE_CURVES(Same, float);"],
            ),
            ([maps(ids(UNSIGNED))], own_key),
            ([maps(ids(ID))], own_key),
            ([maps(ids(ID, b"Cells"))], ["LODGE_MAPS(EosA, uint32_t, Cells);"]),
            ([maps()], []),
            ([group(b"a", b"maps buckets", double)], []),
        ]:
            header = self.header_of(Node(image_format.GROUP, fields=members), "--name=Eos")
            self.assertEqual(re.findall(r"LODGE_(?:CURVES|MAPS)\(.*", header), expected, header)
        self.assertIn("LODGE_CURVES(Eos, double);", self.header_of(curves(double), "--name=Eos"))

    def test_a_header_refuses_what_c_cannot_declare(self):
        columns = [collection(key, Node(FLOAT, 4), b"", key) for key in (b"A", b"B")]
        root = Node(image_format.GROUP, fields=[Node(image_format.COLUMNS, 0, b"rows", columns)])
        self.assertIn("columns with different keys", self.header_of(root, code=1))
        padded = Node(image_format.QUANTITY, 8, fields=[Node(FLOAT, 4, b"value")], label=b"m")
        refusal = self.header_of(collection(b"lengths", padded, b""), code=1)
        self.assertIn("a quantity with padding", refusal)

    def test_a_headers_name_must_be_an_identifier(self):
        self.assertIn("LODGE_GROUP(Sample, ", self.lodge("header", SAMPLE))
        for name in ("a b", "class", "", "x);"):
            self.assertIn(
                "cannot name a group", self.lodge("header", SAMPLE, "--name", name, code=1)
            )

    def test_verify_names_the_cause_and_a_damaged_file_can_still_be_examined(self):
        image = image_format.write({b"data": (Node(UNSIGNED, 1), bytes(5 << 20))})
        self.assertIn("sound", self.lodge("verify", self.file_of(image)))
        self.assertIn("truncated", self.lodge("verify", self.file_of(image[:-1]), code=1))
        self.assertIn("not a Lodge image", self.lodge("verify", __file__, code=1))
        self.assertIn("No such file", self.lodge("verify", "--", "-absent", code=1))
        damaged = self.file_of(image[:-1] + b"\1")
        self.assertIn("fail their checksum, in data", self.lodge("verify", damaged, code=1))
        self.assertIn("checksum", self.lodge("dump", damaged, "data", code=1))
        self.assertEqual(self.dump(damaged, "data", "--no-verify", "--range=:1")[1], ["0"])
        self.assertIn("5242880", self.lodge("inspect", damaged))

    def test_a_request_that_the_file_cannot_meet_exits_1(self):
        self.assertIn("no collection is named x", self.lodge("dump", SAMPLE, "x", code=1))
        self.assertIn("tables is a group", self.lodge("dump", SAMPLE, "tables", code=1))
        for span in ("0:4", "4:"):
            self.assertIn("3 items", self.lodge("dump", SAMPLE, "offsets", "--range", span, code=1))
        wide = self.image_of(Node(UNSIGNED, 1, rows=4096, columns=4096), b"")
        self.assertIn("columns is past the limit", self.lodge("dump", wide, "data", code=1))
        with open("/dev/full", "wb") as full:
            self.assertIn("cannot write", self.lodge("inspect", SAMPLE, code=1, stdout=full))

    def test_usage_errors_exit_2(self):
        ranges = [f"dump f c --range={span}" for span in ("", "3", "-1:2", "2:1", "1:" + "9" * 30)]
        others = ["", "list f", "verify", "verify f g h i", "dump f", "dump f c --range"]
        others += ["diff f", "header f --name", "verify f --name=A"]
        for line in [*ranges, *others, "verify f --json", "inspect f --range 0:1", "verify f -x"]:
            self.assertIn("usage: lodge", self.lodge(*line.split(), code=2), line)

    def test_help_and_version(self):
        self.assertIn("--range A:B", self.lodge("dump", "--help"))
        self.assertRegex(self.lodge("--version"), r"^lodge \d+\.\d+\.\d+\n$")


if __name__ == "__main__":
    toolchain.main()
