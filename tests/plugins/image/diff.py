"""`lodge diff`, on images from the independent writer."""

import copy
import os
import struct
import subprocess

import toolchain
from commanding import RICH, SAMPLE, CommandTest
from image_format import (
    ATTRIBUTE,
    BFLOAT16,
    CHAR,
    COLLECTION,
    COLUMNS,
    COMPLEX,
    DIMENSION,
    ENUM,
    ENUMERATOR,
    FLOAT,
    GROUP,
    ID,
    OPAQUE,
    QUANTITY,
    RANGE,
    RECORD,
    SIGNED,
    TEXT,
    UNSIGNED,
    Node,
    collection,
    write_root,
)


def group(*members, kind=GROUP, notes=()):
    return Node(kind, label=b"G", fields=list(members), notes=list(notes))


def lone(element, data, key=b""):
    return group(collection(b"x", element, data, key))


def floats(*values):
    return lone(Node(FLOAT, 4), struct.pack(f"<{len(values)}f", *values))


def enum(*names):
    notes = [Node(ENUMERATOR, name=name, offset=value) for value, name in enumerate(names)]
    return Node(UNSIGNED, 1, meaning=ENUM, notes=notes)


def cube(*shape):
    notes = [Node(DIMENSION, count=length) for length in shape]
    return Node(UNSIGNED, 1, rows=shape[0], columns=24 // shape[0], notes=notes)


def quantity(unit):
    return Node(QUANTITY, 4, fields=[Node(FLOAT, 4, b"value")], label=unit)


def record(*names):
    fields = [Node(UNSIGNED, 1, bytes([name]), offset=at) for at, name in enumerate(bytes(*names))]
    return Node(RECORD, len(fields), fields=fields)


def strings(text, *bounds):
    words = collection(b"words", Node(UNSIGNED, 1, meaning=TEXT), text, b"W")
    names = collection(b"names", Node(RANGE, 8, label=b"W"), struct.pack("<2I", *bounds))
    return group(names, words)


def attributes(**pairs):
    notes = [Node(ATTRIBUTE, name=k.encode(), label=v.encode()) for k, v in pairs.items()]
    return group(notes=notes)


def planes(rows, columns, changed=None):
    data = bytearray(128 * rows * columns)
    if changed is not None:
        data[changed] = 9
    column = Node(COLLECTION, 4, b"m", [Node(UNSIGNED, 1)], rows=rows, columns=columns, count=2)
    column.data = bytes(data)
    return group(column, kind=COLUMNS)


class Diff(CommandTest):
    def diff(self, left, right):
        """The lines that it prints, with the files called A and B."""
        paths = [self.file_of(write_root(copy.deepcopy(root))) for root in (left, right)]
        command = [os.environ["LODGE_COMMAND"], "diff", *paths]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stderr), (int(bool(done.stdout)), ""))
        return done.stdout.replace(str(paths[0]), "A").replace(str(paths[1]), "B").splitlines()

    def test_a_file_is_like_itself_and_trouble_exits_2(self):
        for path in (SAMPLE, RICH):
            self.assertEqual(self.lodge("diff", path, path), "")
        self.assertIn("No such file", self.lodge("diff", SAMPLE, "absent", code=2))
        self.assertIn("not a Lodge image", self.lodge("diff", __file__, SAMPLE, code=2))

    def test_order_and_version_do_not_count(self):
        a, b = (collection(name, Node(UNSIGNED, 1), name) for name in (b"a", b"b"))
        for left, right in [
            (group(a, b), group(b, a)),
            (lone(record(b"ab"), b"\1\2"), lone(record(b"ba"), b"\2\1")),
            (
                lone(Node(SIGNED, 1, rows=2), b"Fe"),
                lone(Node(UNSIGNED, 1, rows=2, meaning=CHAR), b"Fe"),
            ),
            (lone(Node(UNSIGNED, 1), b"\1"), lone(enum(b"a", b"b"), b"\1")),
            (lone(Node(OPAQUE, 2), b"ab"), lone(Node(FLOAT, 2), b"ab")),
            (
                lone(Node(UNSIGNED, 1, rows=2, columns=12), bytes(24)),
                lone(cube(2, 3, 4), bytes(24)),
            ),
            (floats(float("nan")), floats(float("nan"))),
        ]:
            self.assertEqual(self.diff(left, right) + self.diff(right, left), [])

    def test_the_first_differing_items_are_named(self):
        expected = ["x: 6 items vs 7", "x[1]: 0 vs -0", "x[2]: 0 vs 2", "x[3]: 0 vs 3"]
        found = self.diff(floats(*[0] * 6), floats(0, -0.0, 2, 3, 4, 5, 6))
        self.assertEqual(found, [*expected, "x: 2 more items differ"])

    def test_each_difference_is_named(self):
        pair, word = Node(OPAQUE, 8, meaning=COMPLEX), Node(UNSIGNED, 1, rows=2, meaning=CHAR)
        zeros, span = bytes(24), Node(RANGE, 8)
        scalars = [group(Node(SIGNED, 1, b"x", data=bytes([value]))) for value in (1, 255)]
        for left, right, *expected in [
            (floats(), group(), "x: only in A"),
            (group(), group(Node(GROUP, name=b"g", fields=floats().fields)), "g: only in B"),
            (floats(1), scalars[0], "x: collection vs scalar"),
            (*scalars, "x: 1 vs -1"),
            (floats(0), lone(Node(SIGNED, 4), zeros[:4]), "x: float32 vs int32"),
            (lone(quantity(b"MeV"), b""), floats(), "x: unit MeV vs none"),
            (lone(word, b"", b"K"), lone(word, b"", b"L"), "x: key K vs L"),
            (lone(Node(ID, 4, label=b"K"), b""), lone(Node(ID, 4), b""), "x: id32<K> vs id32"),
            (
                lone(Node(OPAQUE, 2, meaning=BFLOAT16), b""),
                lone(Node(FLOAT, 2), b""),
                "x: bfloat16 vs float16",
            ),
            (
                lone(cube(2, 3, 4), b""),
                lone(cube(2, 4, 3), b""),
                "x: uint8[2][3][4] vs uint8[2][4][3]",
            ),
            (
                lone(cube(2, 3, 4), zeros),
                lone(cube(2, 3, 4), zeros[:17] + b"\1" + zeros[:6]),
                "x[0][1][1][1]: 0 vs 1",
            ),
            (lone(enum(b"a", b"b"), b""), lone(enum(b"a"), b""), "x: enumerator b = 1 vs none"),
            (lone(enum(b"a", b"b"), b"\0"), lone(enum(b"a", b"b"), b"\1"), "x[0]: a vs b"),
            (
                lone(record(b"ab"), b""),
                lone(record(b"bc"), b""),
                "x.a: only in A",
                "x.c: only in B",
            ),
            (lone(record(b"ab"), b"\1\2"), lone(record(b"ba"), b"\1\2"), "x[0].a: 1 vs 2"),
            (lone(word, b"H\0"), lone(word, b"He"), "x[0]: H vs He"),
            (lone(pair, zeros[:8]), lone(pair, struct.pack("<2f", 1, -2)), "x[0]: 0+0i vs 1-2i"),
            (lone(span, zeros[:8]), lone(span, struct.pack("<2I", 1, 2)), "x[0]: 0+0 vs 1+2"),
            (
                strings(b"tin", 0, 3),
                strings(b"tan", 0, 3),
                "names[0]: tin vs tan",
                "words[1]: 105 vs 97",
            ),
            (
                attributes(a="1", b="2"),
                attributes(a="3", c=""),
                "G.@a: 1 vs 3",
                "G.@b: only in A",
                "G.@c: only in B",
            ),
            (planes(2, 3), planes(3, 2), "m: planes [2][3] vs [3][2]"),
            (planes(2, 3), planes(2, 3, changed=4 * 128 + 1), "m[1][0][2]: 0 vs 9"),
            (group(kind=COLUMNS), group(), "G: columns vs group"),
        ]:
            self.assertEqual(self.diff(left, right), expected)


if __name__ == "__main__":
    toolchain.main()
