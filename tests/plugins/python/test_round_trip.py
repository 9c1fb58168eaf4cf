"""Saving what was opened loses nothing."""

import pickle
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pytest

import lodge
from lodge import _core
from lodge._fields import Field, Kind


def copied(group):
    return {
        name: copied(each) if isinstance(each, Mapping) else each.copy()
        for name, each in group.items()
    }


def test_random_groups_go_from_c_through_python_and_back(compile_c, differences, path, tmp_path):
    peer = compile_c(Path(__file__).with_name("random_groups.c"))
    again = tmp_path / "again.lodge"
    for seed in map(str, range(25)):
        assert peer("write", seed, path).stderr == ""
        group = lodge.open(path)
        for members in (group, {**group}, pickle.loads(pickle.dumps(group))):
            lodge.save(again, members)
            assert again.read_bytes() == path.read_bytes(), seed
        assert differences(dict(reversed(list(group.items())))) == "", seed
        assert peer("open", seed, again).stderr == "", seed
        # Copied strings are added to their pool anew, so the bytes differ but not the meaning.
        lodge.save(again, copied(group))
        assert peer("open", seed, again).stderr == "", seed
        assert as_text(lodge.open(again)) == as_text(group), seed


def as_text(group):
    return {
        name: (as_text(each) if isinstance(each, Mapping) else repr(each.to_lists()), each.attrs)
        for name, each in group.items()
        if name != "words"
    }


def test_diff_notices_a_lost_key(from_c, differences):
    tables = {**from_c["tables"], "materials": lodge.declare(from_c["tables.materials"], key="")}
    assert "materials" in differences({**from_c, "tables": tables})


def test_a_lone_collection_stays_alone(peer, path, tmp_path):
    peer("write-one", path)
    lodge.save(tmp_path / "again", {**lodge.open(path)})
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


@pytest.fixture
def group(path):
    members = {
        "energies": lodge.declare([14.1, 2.45], unit="MeV", key="Lines", attrs={"from": "D-T"}),
        "best": lodge.declare([1, 0], into="Lines"),
        "cutoff": lodge.declare(np.float32(1), unit="keV"),
        "names": ["alpha", "β"],
    }
    lodge.save(path, members, attrs={"version": "3"})
    return lodge.open(path)


def test_a_replaced_member_keeps_its_unit_key_and_width(group, reopened):
    changed = reopened({**group, "cutoff": 0.1, "energies": group["energies"] * 2, "best": [0]})
    assert (changed["cutoff"].dtype, changed["cutoff"].unit) == ("f4", "keV")
    energies = changed["energies"]
    assert (energies.tolist(), energies.unit, energies.key) == ([28.2, 4.9], "MeV", "Lines")
    assert (changed.attrs, energies.attrs) == ({"version": "3"}, {"from": "D-T"})
    assert (changed["best"].dtype, changed["best"].into) == ("u4", "Lines")
    with pytest.raises(lodge.Error, match=r"best\[0\]: id 1 exceeds energies \(1\); correct"):
        reopened({**group, "energies": [1.0]})


def test_a_number_too_fine_for_the_old_width_keeps_its_own(group, reopened):
    cutoff = reopened({**group, "cutoff": 1 / 3})["cutoff"]
    assert (cutoff, cutoff.unit) == (1 / 3, "keV")


def test_parts_keep_their_unit_and_results_do_not(group, reopened):
    energies = group["energies"]
    parts = {
        "slice": energies[:1],
        "chosen": energies[energies > 3],
        "narrow": energies.astype("f4"),
    }
    results = {"scaled": energies * 1e6, "order": energies.argsort(), "sum": energies.sum()}
    parts["joined"] = np.append(energies, 1.0)
    results["product"] = energies[:, None].dot(energies[None])
    saved = reopened({**group, **parts, **results})
    assert [saved[name].unit for name in parts] == ["MeV"] * 4
    assert [saved[name].unit for name in results] == [None] * 4
    assert saved["slice"].key is None


def test_a_declaration_overrides_the_file(group, path):
    energies = lodge.declare(group["energies"] * 1e6, unit="eV", attrs={"from": None})
    lodge.save(path, {**group, "energies": energies}, attrs={"version": None, "by": "me"})
    saved = lodge.open(path)
    assert (saved["energies"].unit, saved["energies"].attrs) == ("eV", {})
    assert saved.attrs == {"by": "me"}


def test_strings_bring_their_text_and_replace_the_old(group, reopened):
    assert reopened({"other": group["names"]})["other"].tolist() == ["alpha", "β"]
    saved = reopened({**group, "names": ["x"]})
    assert list(saved) == list(group)
    assert (saved["names"].tolist(), saved["names_text"].tobytes()) == (["x"], b"x")
    saved = reopened({**group, "names": ["x"], "old": group["names"]})
    assert (saved["names"].tolist(), saved["old"].tolist()) == (["x"], ["alpha", "β"])


def test_tables_from_two_files_keep_their_own_strings(reopened):
    def table(*names):
        return reopened({"t": np.array([(name, 1) for name in names], [("s", "O"), ("n", "i4")])})

    first, second = table("iron", "tin"), table("lead")
    merged = reopened({**first, **second, "u": first["t"], "in": {"v": second["t"][::-1]}})
    found = [merged[name].tolist() for name in ("t.s", "u.s", "in.v.s")]
    assert found == [["lead"], ["iron", "tin"], ["lead"]]
    with pytest.raises(ValueError, match="t: these records keep their strings in different pools"):
        np.concatenate([first["t"], second["t"]])


def test_a_changed_copy_of_records_goes_back_to_c(from_c, differences):
    materials = from_c["tables.materials"].copy()
    materials["density"][1] = 20
    said = differences({**from_c, "tables": {**from_c["tables"], "materials": materials}})
    assert "density" in said
    assert "tracks" not in said


def test_a_mirror_can_be_saved(from_c, simulated, differences):
    assert differences(from_c.to_device()) == ""
    assert differences({**from_c.to_device()}) == ""


def test_members_of_a_class_that_its_record_leaves_out_are_kept(path, tmp_path):
    known = Field(name=b"known", kind=Kind.UNSIGNED, size=4)
    record = Field(label=b"Class", kind=Kind.RECORD, size=8, fields=(known,), keeps_padding=True)
    value = _core.create(Field(b"items", kind=Kind.COLLECTION, size=4, fields=(record,)), [2])
    value.items()[:] = range(16)
    value.seal_and_save(bytes(path))
    lodge.save(tmp_path / "again", {**lodge.open(path)})
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


def test_new_lists_never_overwrite_a_collection_with_its_own_use(from_c, group, reopened):
    materials = np.array([([1, 2],), ([3],)], [("fractions", "O")])
    tables = reopened({**from_c["tables"], "materials": materials})
    assert tables["materials.fractions"].to_lists() == [[1, 2], [3]]
    assert tables["reals"].tolist() == [0.25, 0.75, 1, 2, 3]

    changed = reopened({**group, "best": ["one"], "names": 30})
    assert (changed["energies"].tolist(), changed["best"].tolist()) == ([14.1, 2.45], ["one"])
    assert (changed["names"], changed["names"].into) == (30, None)


def test_records_with_strings_can_be_reordered_but_not_given_others(reopened):
    group = reopened({"t": np.array([("iron", 26), ("tin", 50)], [("s", "O"), ("z", "i4")])})
    assert repr(group).splitlines()[1].endswith("{s: text, z: int32}[2]")
    table = np.concatenate([group["t"], group["t"][:1]])
    table[0] = table[1]
    table[2]["z"] = 7
    assert [tuple(row) for row in reopened({"u": table})["u"]] == [("tin", 50)] * 2 + [("iron", 7)]
    for index, value in (("s", "12"), (0, ("12", 1))):
        with pytest.raises(ValueError, match="t: its strings are ranges into the file's text"):
            table[index] = value
