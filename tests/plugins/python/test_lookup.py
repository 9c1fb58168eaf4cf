import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, stats

import lodge
from lodge import lookup

REALS = pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 2e-5)])


@pytest.fixture
def random():
    return np.random.default_rng(18)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_grids_find_what_searchsorted_finds(random, dtype):
    grids = lookup.Grids(dtype)
    for points in np.linspace(-3, 5, 999), np.geomspace(1e-5, 1e7, 5000), random.normal(size=3000):
        points = np.sort(points).astype(dtype)
        x = np.concatenate([points, np.nextafter(points, -np.inf), [np.inf]]).astype(dtype)
        bins, fractions = grids.find(grids.add(points), x)
        assert_array_equal(
            bins, np.clip(np.searchsorted(points, x, "right") - 1, 0, len(points) - 2)
        )
        assert_allclose(bins + fractions, np.interp(x, points, np.arange(len(points))), atol=1e-6)


@REALS
@pytest.mark.parametrize("law", ["histogram", "linear", "log-x", "log-y", "log-log"])
def test_curves_agree_with_scipy(random, dtype, tolerance, law):
    points, values = (
        np.geomspace(1, 100, 50).astype(dtype),
        random.uniform(1, 2, (50, 3)).astype(dtype),
    )
    x = random.uniform(0.97, 103, 2000).astype(dtype)
    curves = lookup.Curves(dtype)
    got = curves.evaluate(curves.add(points, values, law=law, outside="extrapolate"), x)
    along = np.log if law in ("log-x", "log-log") else np.asarray
    up, down = (np.log, np.exp) if law in ("log-y", "log-log") else (np.asarray, np.asarray)
    points, values, x = (each.astype(float) for each in (points, values, x))
    if law == "histogram":
        expected = values[np.maximum(np.searchsorted(points, x, "right") - 1, 0)]
    else:
        expected = down(interpolate.make_interp_spline(along(points), up(values), k=1)(along(x)))
    assert got.dtype == dtype
    assert_allclose(got, expected, rtol=tolerance)


@REALS
@pytest.mark.parametrize("width", [(), (2,), (3,), (4,), (7,)])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_fields_agree_with_scipy(random, dtype, tolerance, count, width):
    axes = [np.linspace(1, 2, 21), np.geomspace(1, 2, 4), [1, 1.1, 2], np.linspace(1, 2, 5)][:count]
    axes = [np.asarray(each, dtype).astype(float) for each in axes]
    values = random.uniform(1, 2, (*map(len, axes), *width)).astype(dtype).astype(float)
    places = random.uniform(0.95, 2.05, (500, count)).astype(dtype).astype(float)
    fields = lookup.Fields(dtype)
    for outside, fill in ("extrapolate", None), (-1, -1):
        expected = interpolate.RegularGridInterpolator(
            axes, values, bounds_error=False, fill_value=fill
        )(places)
        got = fields.evaluate(fields.add(axes, values, outside=outside), *places.T)
        assert_allclose(got, expected, atol=tolerance)


@REALS
def test_draws_agree_with_scipy(random, dtype, tolerance):
    levels = random.random(100_000).astype(dtype)
    edges, densities = np.geomspace(1, 9, 41), random.uniform(1, 2, 40)
    tables = lookup.Distributions(dtype)
    steps = tables.add(edges, densities, law="histogram")
    ramps = tables.add([0, 1, 3, 4], [0, 1, 1, 0])
    histogram = stats.rv_histogram((densities, edges), density=True)
    assert_allclose(tables.draw(steps, levels), histogram.ppf(levels), rtol=tolerance)
    assert (
        stats.kstest(tables.draw(ramps, levels), stats.trapezoid(0.25, 0.75, 0, 4).cdf).pvalue
        > 0.001
    )

    choices = lookup.Choices()
    seen = np.bincount(choices.draw(choices.add(densities), random.random(100_000)))
    assert stats.chisquare(seen, densities / densities.sum() * 100_000).pvalue > 0.001


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.int64, np.uint64])
def test_maps_find_each_key_and_no_other(dtype):
    maps, limits = lookup.Maps(dtype), np.iinfo(dtype)
    table = maps.add([limits.min, limits.max, 92235], [7, 8, 9])
    assert maps.find(table, [limits.max, 92235, limits.min, 5]).tolist() == [8, 9, 7, lookup.NULL]
    assert maps.find(table, [-1, 2**32 + 92235]).tolist() == [lookup.NULL] * 2


def test_text_maps_take_str_and_bytes():
    names = lookup.TextMaps()
    table = names.add(["μ", "", b"e\0", "e"])
    assert names.find(table, [["e", "e\0"], ["μ".encode(), "x"]]).tolist() == [
        [3, 2],
        [0, lookup.NULL],
    ]
    assert names.find(table, "") == 1


def test_ids_are_broadcast_against_arguments():
    curves = lookup.Curves()
    ids = [curves.add([0, 1], [0, slope]) for slope in (1, 10)]
    assert curves.evaluate(np.array(ids)[:, None], [0.5, 2]).tolist() == [[0.5, 1], [5, 10]]
    assert curves.evaluate(ids[1], 0.5) == 5
    assert curves.evaluate(ids[1], []).shape == (0,)
    assert pickle.loads(pickle.dumps(curves)).evaluate(1, 0.25) == 2.5


@pytest.mark.parametrize(
    ("error", "text", "call"),
    [
        (lodge.Error, r"curves\[0\]: point 1", lambda: lookup.Curves().add([2, 1], [1, 1])),
        (lodge.Error, "key 1 repeats key 0", lambda: lookup.TextMaps().add(["a", b"a"])),
        (lodge.Error, "2 to 4 axes", lambda: lookup.Fields().add([[1, 2]], [1, 2])),
        (ValueError, "shape", lambda: lookup.Curves().add([1, 2], [1, 2, 3])),
        (ValueError, "one axis", lambda: lookup.Grids().add([[1, 2]])),
        (ValueError, "'cubic' is not", lambda: lookup.Curves().add([1], [1], law="cubic")),
        (
            ValueError,
            "needs 1",
            lambda: lookup.Distributions().add([1, 2], [1, 2], law="histogram"),
        ),
        (ValueError, "cannot be stored", lambda: lookup.Maps(np.int32).add([2**31])),
        (ValueError, "1 for 2 keys", lambda: lookup.Maps().add([1, 2], [0])),
        (
            ValueError,
            "takes 2",
            lambda: (it := lookup.Fields()).evaluate(it.add([[1], [1]], [[1]]), 1),
        ),
        (IndexError, "there are 0", lambda: lookup.Choices().draw(0, 0.5)),
        (TypeError, "real numbers", lambda: lookup.Choices().add([1j])),
        (TypeError, "dtype", lambda: lookup.Curves(np.float16)),
        (TypeError, "is not Fields", lambda: lookup.Fields.from_group({"reals": [1.0]})),
        (ValueError, "or a number", lambda: lookup.Grids().add([1, 2], outside="error")),
        (TypeError, "a list of its keys", lambda: lookup.TextMaps().add({"iron": 26})),
    ],
)
def test_bad_input_is_refused_by_name(error, text, call):
    with pytest.raises(error, match=text):
        call()


def test_a_damaged_index_is_refused_before_it_is_read(reopened):
    grids = lookup.Grids()
    grids.add(np.arange(100))
    stored = reopened(grids)
    with pytest.raises(TypeError, match="is not Curves"):
        lookup.Curves.from_group(stored)
    with pytest.raises(lodge.Error, match="bucket 0 of its index"):
        lookup.Grids.from_group({**stored, "buckets": stored["buckets"] + 1000})


def test_the_length_is_the_number_of_tables():
    fields = lookup.Fields()
    assert len(fields) == 0
    assert [fields.add([[0, 1], [0, 1]], np.eye(2)) for _ in range(3)] == [0, 1, 2]
    assert len(fields) == 3


def gases(table_ids=(1, 0), named_ids=(0, 1)):
    fields, names = lookup.Fields(), lookup.TextMaps()
    for scale in 1, 10:
        fields.add([[0, 1], [0, 1]], scale * np.array([[1, 2], [3, 4]]))
    names.add(["helium", "argon"], named_ids)
    return {
        "names": lodge.declare(names, key="Names", into="Gases"),
        "table_ids": lodge.declare(list(table_ids), key="Gases", into="Pressures"),
        "pressures": lodge.declare(fields, key="Pressures", attrs={"values": "Pa"}),
    }


@pytest.mark.parametrize(
    ("error", "text", "members"),
    [
        (lodge.Error, r"table_ids\[1\]: id 2 exceeds", lambda: gases(table_ids=(0, 2))),
        (lodge.Error, "id 7 exceeds table_ids", lambda: gases(named_ids=(0, 7))),
        (ValueError, "no collection has the key 'Gases'", lambda: {"names": gases()["names"]}),
        (TypeError, "a: .* attrs", lambda: {"a": lodge.declare(lookup.Fields(), unit="Pa")}),
        (TypeError, "a: into is for", lambda: {"a": lodge.declare(lookup.Fields(), into="A")}),
    ],
)
def test_what_is_declared_of_a_lookup_is_checked(path, error, text, members):
    with pytest.raises(error, match=text):
        lodge.save(path, members())


def test_a_replaced_lookup_keeps_its_key(reopened):
    group = reopened(gases())
    with pytest.raises(lodge.Error, match=r"table_ids\[0\]: id 1 exceeds"):
        reopened({**group, "pressures": lookup.Fields()})


def test_a_files_header_serves_the_lookup_calls(reopened, compile_c, path, tmp_path):
    kinds = lookup.Grids, lookup.Curves, lookup.Choices, lookup.Distributions, lookup.Maps
    group = reopened({**gases(), "others": {kind.__name__: kind() for kind in kinds}})
    header = group.header("Eos")
    assert "buckets" not in header
    (tmp_path / "eos.h").write_text(header)
    source = Path(__file__).parent / "lookup_by_header.c"
    result = compile_c(source, f"-I{tmp_path}", "-Wl,--no-as-needed", "-lm")(path)
    assert (result.stdout, result.stderr) == ("25 Pa\n", "")


def test_tables_go_from_python_to_c_and_back(compile_c, path, tmp_path):
    barns, teslas = lookup.Curves(), lookup.Fields(np.float32)
    codes, names = lookup.Maps(np.int32), lookup.TextMaps()
    barns.add([1, 100], [1, 10000], law="log-log")
    teslas.add([[0, 1], [0, 1]], [[1, 2], [3, 4]])
    codes.add([11, -11, 13], [0, 0, 1])
    names.add(["electron", "muon"])
    lodge.save(
        path,
        {
            "masses": [0.511, 105.7],
            "barns": barns,
            "teslas": teslas,
            "codes": codes,
            "names": names,
        },
    )
    result = compile_c(Path(__file__).parent / "lookup_peer.c", "-Wl,--no-as-needed", "-lm")(
        path, tmp_path / "again.lodge"
    )
    assert (result.stdout, result.stderr) == ("100 2.5 0.511 105.7\n", "")

    again = lodge.open(tmp_path / "again.lodge")
    assert lookup.Fields.from_group(again["teslas"]).evaluate(0, 1, 0.5) == np.float32(3.5)
    assert lookup.Maps.from_group(again["codes"]).find(0, 13) == 1
    assert lookup.TextMaps.from_group(again["names"]).find(0, "muon") == 1


def test_the_example_prints_its_curve(repository, tmp_path):
    example = repository / "docs/examples/python/lookups.py"
    printed = subprocess.check_output([sys.executable, example], cwd=tmp_path, text=True)
    assert printed == "[0.3756 0.2828 0.1707]\n"
