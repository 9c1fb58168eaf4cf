"""A second reader and writer of images, made from docs/image-format.md and sharing no code."""

import ctypes
import ctypes.util
import struct
import unittest
from dataclasses import dataclass, field

OPAQUE, BOOL, SIGNED, UNSIGNED, FLOAT, ID, RANGE, QUANTITY, RECORD = range(9)
COLLECTION, GROUP, COLUMNS = 9, 10, 11
IDENTITY = (b"\x89LODGE\r\n", 0x01020304, 1)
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


def read_tree(nodes, text):
    kind, fields, name, label, size, rows, columns, _, offset, count = next(nodes)
    name, label = (text[at : text.index(0, at)] for at in (name, label))
    inner = [read_tree(nodes, text) for _ in range(fields)]
    return Node(kind, size, name, inner, label, rows, columns, offset, count)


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


def read(image):
    """Checks every checksum, and gives each member's items by its path."""
    *identity, node_count, text_bytes, start, payload_bytes, _ = HEADER.unpack_from(image)
    payload, checksums_at = image[start:], 64 + node_count * NODE.size
    text_at = checksums_at + 8 * -(-payload_bytes // CHUNK)
    assert tuple(identity) == IDENTITY and len(payload) == payload_bytes
    assert image[48:64] == xxh3(image[64:start]) + xxh3(image[:56])
    assert image[checksums_at:text_at] == chunk_checksums(payload)
    root = read_tree(
        NODE.iter_unpack(image[64:checksums_at]), image[text_at : text_at + text_bytes]
    )
    return dict(members(root, payload))


def pack_tree(node, text):
    places = []
    for word in (node.name, node.label):
        places.append(len(text) if word else 0)
        text += word + b"\0" if word else b""
    shape = (node.size, node.rows, node.columns, 0, node.offset, node.count)
    own = NODE.pack(node.kind, len(node.fields), *places, *shape)
    return own + b"".join(pack_tree(inner, text) for inner in node.fields)


def write(collections):
    """An image of {name: (element, bytes)}."""
    root, payload, text = Node(GROUP, label=b"Written"), b"", bytearray(1)
    for name, (element, data) in collections.items():
        count = len(data) // (element.size * element.rows * element.columns)
        root.fields.append(Node(COLLECTION, 4, name, [element], offset=len(payload), count=count))
        payload += data + bytes(32 + -(len(data) + 32) % 128)
    nodes = pack_tree(root, text)
    directory = nodes + chunk_checksums(payload) + text
    directory += bytes(-(64 + len(directory)) % 128)
    sizes = (len(nodes) // NODE.size, len(text), 64 + len(directory), len(payload))
    header = HEADER.pack(*IDENTITY, *sizes, 0)[:48] + xxh3(directory)
    return header + xxh3(header) + directory + payload
