"""pandas, Arrow and Awkward, in and out."""

import subprocess
import sys

import numpy as np
import pytest

import lodge

ROWS = [
    {
        "id": 2**53 + 1,
        "name": "Eisen ⚛",
        "grid": [[1.5], [], [2.5, 3.5]],
        "shells": [{"label": "K", "lines": ["Kα", "Kβ"]}, {"label": "", "lines": []}],  # noqa: RUF001
        "at": {"x": 1.0, "on": True},
    },
    {"id": 1, "name": "", "grid": [], "shells": [], "at": {"x": 2.0, "on": False}},
    {"id": 2, "name": "tin", "grid": [[4.5]], "shells": [], "at": {"x": 3.0, "on": True}},
]
MAKERS = {
    "pd": lambda pd: pd.DataFrame(ROWS),
    "pa": lambda pa: pa.Table.from_pylist(ROWS),
    "ak": lambda ak: ak.Array(ROWS),
}


@pytest.mark.parametrize("library", MAKERS)
@pytest.mark.parametrize("rows", [slice(None), slice(1, None), slice(None, None, -2), slice(0)])
def test_a_nested_table_reads_back(request, reopened, library, rows):
    table = MAKERS[library](request.getfixturevalue(library))
    found = reopened({"table": table[rows]})["table"]
    assert found.to_lists() == ROWS[rows]
    assert found["name"].tolist() == [row["name"] for row in ROWS[rows]]


def test_every_library_writes_the_same_file(pd, pa, ak, path, differences):
    lodge.save(path, {"table": pd.DataFrame(ROWS)})
    table = pa.Table.from_pylist(ROWS)
    chunked = pa.concat_tables([table[:1], table[1:]])
    for other in (chunked, pa.array(ROWS), ak.from_arrow(table), table.to_pandas()):
        assert differences({"table": other}) == ""
    assert differences({"table": table.to_pandas(types_mapper=pd.ArrowDtype)}) == ""


def test_arrow_comes_out_and_goes_back_with_its_units(pa, reopened, differences):
    table = lodge.declare(pa.Table.from_pylist(ROWS), unit={"grid": "eV", "at.x": "cm"})
    group = reopened({"table": table})
    out = group["table"].to_arrow()
    out.validate(full=True)
    assert out.to_pylist() == ROWS
    assert group["table"][::-1].to_arrow().to_pylist() == ROWS[::-1]
    assert differences({"table": out}) == differences({**group, "table": out}) == ""
    assert group["table_grid_items"].unit == "eV"


def test_the_work_in_python_does_not_grow_with_the_rows(pa, pd, ak, path):
    def calls(table):
        events = []
        sys.setprofile(lambda *event: events.append(None))
        try:
            lodge.save(path, {"table": table})
        finally:
            sys.setprofile(None)
        return len(events)

    rows = [{"name": "iron", "lists": [[1.0], [2.0, 3.0]]}] * 5000
    for table in (pa.Table.from_pylist(rows), ak.from_iter(rows), pd.DataFrame(rows)):
        calls(table[:5])  # imports
        assert calls(table) < calls(table[:5]) + 500


def test_arrows_other_types_keep_their_values(pa, reopened):
    arrays = {
        "dictionary": pa.array(["a", "b", "a"]).dictionary_encode(),
        "fixed": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.int8(), 2))[1:],
        "view": pa.ListViewArray.from_arrays([2, 0], [1, 3], [1, 2, 3]),
        "string_view": pa.array(["a", "a string past twelve bytes"], pa.string_view()),
        "flags": pa.array([True, False, True])[1:],
        "raw": pa.array([b"ab", b"c\0"], pa.binary(2))[1:],
        "times": pa.array([5], pa.timestamp("s")),
        "none": pa.array([[], []]),
    }
    group = reopened({**arrays, "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8()))})
    for name, array in arrays.items():
        assert group[name].to_lists() == group[name].to_arrow().to_pylist() == array.to_pylist()
    assert group["map"].to_lists() == [[{"key": "a", "value": 1}]]


def test_a_frames_index_is_kept_if_it_is_data(pd, reopened):
    frame = pd.DataFrame({"symbol": pd.Categorical(["H", "Fe"]), "z": pd.array([1, 26], "UInt8")})
    rows = [{"symbol": "H", "z": 1}, {"symbol": "Fe", "z": 26}]
    assert reopened({"t": frame.set_index("symbol")})["t"].to_lists() == rows
    assert reopened({"t": frame.set_index("z", drop=False)})["t"].to_lists() == rows
    assert reopened({"t": frame[frame.z > 1]})["t"].to_lists() == rows[1:]
    assert reopened({"t": pd.DataFrame(np.eye(2))})["t"].tolist() == [[1, 0], [0, 1]]
    assert reopened(frame)["symbol"].tolist() == ["H", "Fe"]


def test_ragged_takes_offsets(pa, ak, pd):
    lists = [[9], [1, 2], [], [3]]
    for given in (pa.array(lists)[1:], ak.Array(lists)[1:], pd.Series(lists)[1:]):
        pool, ranges = lodge.ragged(given, "u1")
        assert (pool.tolist(), ranges.tolist()) == ([1, 2, 3], [(0, 2), (2, 0), (2, 1)])
    pool, _ = lodge.ragged([pd.DataFrame({"b": [1], "a": [2]}), pa.table({"a": [4], "b": [3]})])
    assert pool["a"].tolist() == [2, 4]


@pytest.mark.parametrize(
    ("library", "make", "message"),
    [
        ("pa", lambda pa: pa.array([2**53 + 1, None]), "x: value 1 is missing.*fill_null"),
        ("pa", lambda pa: pa.table({"a": [[1.0, None]]}), r"x\.a: value 1 is missing"),
        ("pa", lambda pa: pa.array([[1], None]), "x: value 1 is missing"),
        ("pa", lambda pa: [pa.array([1, None])], "x: value 1 is missing"),
        ("pa", lambda pa: [np.arange(2), pa.array([1, None])], "x: value 1 is missing"),
        ("pa", lambda pa: pa.array([1], pa.timestamp("s", "UTC")), "x: Arrow's timestamp.*cast"),
        ("pa", lambda pa: pa.table([[1], [2]], ["a", "a"]), "x: two columns are named 'a'"),
        ("pd", lambda pd: pd.DataFrame({"a": pd.array([1, None])}), r"x\.a: value 1 .*fillna"),
        ("pd", lambda pd: pd.Series(["a", None]), "x: value 1 is missing"),
        ("pd", lambda pd: pd.Series([[1], [None]]), "x: value 1 is missing"),
        ("pd", lambda pd: pd.Series([1, "a"]), "x: it holds int and str"),
        ("pd", lambda pd: pd.Series([np.ma.array([1], mask=1), [2, 3]]), "x: a mask"),
        ("ak", lambda ak: ak.Array([{"a": [1, None]}]), r"x\.a: value 1 is missing.*fill_none"),
        ("ak", lambda ak: ak.Array([1, "a"]), "x: it mixes types"),
    ],
)
def test_what_a_file_cannot_say_is_refused_by_name(request, path, library, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lodge.save(path, {"x": make(request.getfixturevalue(library))})


def test_pandas_needs_no_arrow_and_lodge_imports_neither(pd, tmp_path):
    script = """import sys, lodge
assert not {"pandas", "pyarrow", "awkward", "ml_dtypes"} & set(sys.modules)
sys.modules["pyarrow"] = None
import pandas
lodge.save("t", {"t": pandas.DataFrame({"name": ["a", "bc"], "lists": [[1], [2, 3]]})})
print(lodge.open("t")["t"].to_lists())"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == "[{'name': 'a', 'lists': [1]}, {'name': 'bc', 'lists': [2, 3]}]\n"


def test_ranges_come_out_as_lists(reopened, from_c):
    assert from_c["tables.materials.fractions"].to_lists() == [[0.25, 0.75], [0.75]]
    pool, ranges = lodge.ragged([[1, 2], [], [3]])
    tree = lodge.declare(np.array([(1, 1), (0, 0)], lodge.RANGE), key="Tree", into="Tree")
    group = reopened({"pool": pool, "ranges": ranges, "tree": tree})
    assert group["ranges"].to_lists(group["pool"]) == [[1, 2], [], [3]]
    assert group["tree"].to_lists() == [(1, 1), (0, 0)]
    with pytest.raises(ValueError, match="ranges: range 2 exceeds its pool of 2"):
        group["ranges"].to_lists(pool[:2])


def test_the_example_prints_what_the_manual_shows(pd, repository, tmp_path):
    example = repository / "docs/examples/python/tables.py"
    printed = subprocess.check_output([sys.executable, example], cwd=tmp_path, text=True)
    assert printed.endswith("[[13.6], [7112.0, 844.6]]\n")
    assert printed in (repository / "docs/plugins/python-tables.md").read_text()
