"""A second reader and writer of images, made from docs/image-format.md and sharing no code."""

import ctypes
import ctypes.util
import struct
import unittest
from dataclasses import dataclass, field

OPAQUE, BOOL, SIGNED, UNSIGNED, FLOAT, ID, RANGE, QUANTITY, RECORD = range(9)
COLLECTION, GROUP, COLUMNS, DIMENSION, ENUMERATOR, ATTRIBUTE = range(9, 15)
CHAR, TEXT, BFLOAT16, COMPLEX, ENUM = range(1, 6)
IDENTITY = (b"\x89LODGE\r\n", 0x01020304)
HEADER, NODE, CHUNK = struct.Struct("<8sII5Q"), struct.Struct("<8I2Q"), 2 << 20


def xxh3(data):
    name = ctypes.util.find_library("xxhash")
    if not name:
        raise unittest.SkipTest("needs libxxhash")
    function = ctypes.CDLL(name).XXH3_64bits
    function.restype = ctypes.c_uint64
    return struct.pack("<Q", function(bytes(data), ctypes.c_size_t(len(data))))


def chunk_checksums(payload):
    return b"".join(xxh3(payload[at : at + CHUNK]) for at in range(0, len(payload), CHUNK))


@dataclass
class Node:
    kind: int
    size: int = 0
    name: bytes = b""
    fields: list = field(default_factory=list)
    label: bytes = b""
    rows: int = 1
    columns: int = 1
    offset: int = 0
    count: int = 0
    meaning: int = 0
    notes: list = field(default_factory=list)
    data: bytes = b""  # for writing: a collection's or scalar's, planes included


def read_tree(nodes, text):
    """Takes a node, with its notes and its children, off the end of the list `nodes`."""
    kind, fields, name, label, size, rows, columns, meaning, offset, count = nodes.pop()
    name, label = (text[at : text.index(0, at)] for at in (name, label))
    node = Node(kind, size, name, [], label, rows, columns, offset, count, meaning)
    while kind < DIMENSION and nodes and nodes[-1][0] >= DIMENSION:
        node.notes.append(read_tree(nodes, text))
    node.fields = [read_tree(nodes, text) for _ in range(fields)]
    return node


def numbers(node, data, at):
    """Every number in one item, in order."""
    for start in range(at, at + node.size * node.rows * node.columns, node.size):
        value = data[start : start + node.size]
        if node.fields:
            for inner in node.fields:
                yield from numbers(inner, data, start + inner.offset)
        elif node.kind == RANGE:
            yield from struct.unpack("<II" if node.size == 8 else "<QQ", value)
        elif node.kind == FLOAT:
            yield from struct.unpack({2: "<e", 4: "<f", 8: "<d"}[node.size], value)
        elif node.kind == OPAQUE:
            yield value
        else:
            yield int.from_bytes(value, "little", signed=node.kind == SIGNED)


def items(node, payload):
    if node.kind != COLLECTION:
        return [list(numbers(node, payload, node.offset))]
    (element,) = node.fields
    size, stride = element.size * element.rows * element.columns, node.count
    while node.rows * node.columns > 1 and stride * size % 128:
        stride += 1
    planes = [c * node.rows + r for r in range(node.rows) for c in range(node.columns)]
    return [
        [
            number
            for plane in planes
            for number in numbers(element, payload, node.offset + (plane * stride + item) * size)
        ]
        for item in range(node.count)
    ]


def members(group, payload, prefix=""):
    for node in group.fields:
        path = prefix + node.name.decode()
        if node.kind in (GROUP, COLUMNS):
            yield from members(node, payload, path + ".")
        else:
            yield path, items(node, payload)


def read_root(image):
    """Checks every checksum, and gives the tree and the payload."""
    *identity, node_count, text_bytes, start, payload_bytes, _ = HEADER.unpack_from(image)
    payload, checksums_at = image[start:], 64 + node_count * NODE.size
    text_at = checksums_at + 8 * -(-payload_bytes // CHUNK)
    assert identity in ([*IDENTITY, 1], [*IDENTITY, 2]) and len(payload) == payload_bytes
    assert image[48:64] == xxh3(image[64:start]) + xxh3(image[:56])
    assert image[checksums_at:text_at] == chunk_checksums(payload)
    nodes = list(NODE.iter_unpack(image[64:checksums_at]))[::-1]
    return read_tree(nodes, image[text_at : text_at + text_bytes]), payload


def read(image):
    """Each member's items, by its path."""
    return dict(members(*read_root(image)))


def walk(node):
    yield node
    for inner in (*node.notes, *node.fields):
        yield from walk(inner)


def pack_node(node, text):
    places = []
    for word in (node.name, node.label):
        places.append(len(text) if word else 0)
        text += word + b"\0" if word else b""
    shape = (node.size, node.rows, node.columns, node.meaning, node.offset, node.count)
    return NODE.pack(node.kind, len(node.fields), *places, *shape)


def place(member, payload):
    if member.kind in (GROUP, COLUMNS):
        for inner in member.fields:
            place(inner, payload)
    else:
        member.offset = len(payload)
        payload += member.data + bytes(32 + -(len(member.data) + 32) % 128)


def write_root(root):
    """An image of a tree whose collections and scalars have their `data`."""
    payload, text = bytearray(), bytearray(1)
    place(root, payload)
    nodes = b"".join(pack_node(node, text) for node in walk(root))
    version = 2 if any(node.meaning or node.notes for node in walk(root)) else 1
    directory = nodes + chunk_checksums(payload) + text
    directory += bytes(-(64 + len(directory)) % 128)
    sizes = (len(nodes) // NODE.size, len(text), 64 + len(directory), len(payload))
    header = HEADER.pack(*IDENTITY, version, *sizes, 0)[:48] + xxh3(directory)
    return header + xxh3(header) + directory + payload


def collection(name, element, data, key=b""):
    count = len(data) // (element.size * element.rows * element.columns)
    return Node(COLLECTION, 4, name, [element], key, count=count, data=data)


def write(collections):
    """An image of {name: (element, bytes)}."""
    fields = [collection(name, *rest) for name, rest in collections.items()]
    return write_root(Node(GROUP, label=b"Written", fields=fields))
