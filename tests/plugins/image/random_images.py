"""Seeded trees of every type, under names that C cannot spell."""

import random

from commanding import HOSTILE_NAMES
from image_format import (
    BFLOAT16,
    BOOL,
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

NAMES = [
    *HOSTILE_NAMES, b"class", b"int", b"errno", b"every", b"NULL", b"X", b"size_t", b"a b", b"a-b",
    b"a_b", b"_", b"__x", b"extent_", b"cell_id", b"*/ evil", b'"); evil', b"a\\", b"??/",
    b"x" * 255, b"x" * 254 + b"y", "λ".encode(), "μ".encode(), b"first", b"Item", b"item",
    b"lodge_view", b"E_MAX",
]  # fmt: skip
KEYS = [b"", b"cell", b"geo::Cells", b"Cells#2", b"a b", b"\nevil"]


def bytes_of(node):
    return node.size * node.rows * node.columns


def random_value(source, depth):
    key, word = source.choice(KEYS), source.choice([1, 2, 4, 8])
    names = source.sample(NAMES, 3)
    values = [2**64 - 2 ** (8 * word - 1), 0, 2 ** (8 * word - 1) - 1]
    constants = [Node(ENUMERATOR, name=n, offset=v) for n, v in zip(names, values, strict=True)]
    tagged = [Node(UNSIGNED, 4, b"tag"), Node(ID, 4, b"index", label=b"|cell|a b|cell", offset=4)]
    choices = [
        Node(BOOL, 1), Node(SIGNED, word), Node(UNSIGNED, word), Node(FLOAT, max(word, 2)),
        Node(UNSIGNED, 1, meaning=CHAR), Node(OPAQUE, 2, meaning=BFLOAT16), Node(OPAQUE, 3 * word),
        Node(OPAQUE, 16, meaning=COMPLEX), Node(SIGNED, word, meaning=ENUM, notes=constants),
        Node(ID, max(word, 4), label=key), Node(RANGE, 2 * max(word, 4), label=key),
        Node(QUANTITY, 4, fields=[Node(FLOAT, 4, b"value")], label=names[0]),
        Node(RECORD, 8, fields=tagged),
    ]  # fmt: skip
    if depth < 2 and source.random() < 0.5:
        return random_record(source, depth + 1)
    return source.choice(choices)


def random_element(source, depth=0, name=b""):
    node = random_value(source, depth)
    node.name = name
    node.rows, node.columns = source.choice([(1, 1), (1, 1), (3, 1), (2, 6), (1, 4)])
    if node.columns == 6:
        node.notes[:0] = [Node(DIMENSION, count=length) for length in (2, 3, 2)]
    return node


def random_record(source, depth):
    """Packed, with odd gaps, or with every field on 8 bytes."""
    step, record = source.choice([1, 3, 8]), Node(RECORD)
    for name in source.choices(NAMES, k=source.randint(1, 4)):
        record.fields.append(random_element(source, depth, name))
        record.fields[-1].offset = record.size
        record.size += -(-bytes_of(record.fields[-1]) // step) * step
    return record


def random_member(source, name, depth):
    choice = source.randrange(6 if depth < 2 else 5)
    element = random_element(source)
    if choice == 0:
        element.name, element.data = name, bytes(bytes_of(element))
        return element
    if choice == 1:
        return collection(name, Node(UNSIGNED, 1, meaning=TEXT), b"ab", source.choice(KEYS))
    if choice == 2:
        columns = [
            collection(each, random_element(source), b"") for each in source.sample(NAMES, 2)
        ]
        columns.append(Node(COLLECTION, 4, b"matrix", [Node(FLOAT, 4)], rows=2, columns=3))
        return Node(COLUMNS, name=name, fields=columns)
    if choice == 5:
        return random_group(source, name, depth + 1)
    return collection(name, element, bytes(bytes_of(element)), source.choice(KEYS))


def random_group(source, name=b"", depth=0):
    names = source.sample(NAMES, source.randint(0 if depth else 6, 8))
    return Node(GROUP, name=name, fields=[random_member(source, each, depth) for each in names])


def images(count):
    """That many groups, and then a lone collection."""
    roots = [random_group(random.Random(seed)) for seed in range(count)]
    roots.append(collection(b"a lone one", random_record(random.Random(1), 0), b""))
    return [write_root(root) for root in roots]
