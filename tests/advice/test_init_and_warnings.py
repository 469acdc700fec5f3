"""What `init` makes of messy tables, and that only misleading data is warned of."""
import os
from pathlib import Path

import numpy
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris

from datafiles import init, refusal, warnings_in, write_columns
from driver import codes, data_file, lcsweep, messages, only, write_sweep


def warnings_of(sweep="sweep.yaml", **options):
    return warnings_in(messages("run", sweep, "--dry-run", **options))


def warnings_on(keys, sizes="all", **options):
    return warnings_of(write_sweep({"sources": [f"file train=data.csv {keys}"], "learners": ["sgd"],
                                    "sizes": sizes, "seeds": 10}), **options)


def noise(rng, rows, width=4):
    return {f"x{j}": rng.normal(size=rows).round(3) for j in range(width)}


def test_a_passenger_list():
    rng, rows = numpy.random.default_rng(0), 400

    def with_gaps(values, share):
        return [value if rng.random() > share else "" for value in values]

    write_columns({
        "PassengerId": range(1, rows + 1), "Survived": rng.integers(0, 2, rows),
        "Pclass": rng.integers(1, 4, rows), "Name": [f'Doe, Mr. "J{i}"' for i in range(rows)],
        "Sex": rng.choice(["male", "female"], rows),
        "Age": with_gaps(rng.integers(1, 80, rows), 0.2),
        "Ticket": [f"A/5 {k}" if k % 4 == 0 else k for k in rng.integers(20000, 21000, rows)],
        "Fare": rng.gamma(1, 30, rows).round(2),
        "Weight": [w if w > 55 else "unknown" for w in rng.integers(50, 99, rows)],
        "Cabin": with_gaps([f"C{k}" for k in rng.integers(0, 200, rows)], 0.77),
        "Embarked": with_gaps(rng.choice(list("SCQ"), rows), 0.01)})
    source, offers, told = init("data.csv")
    assert source == {"kind": "file", "name": "data.csv", "train": "data.csv", "label": "Survived",
                      "ignore": ["PassengerId", "Ticket", "Cabin"], "na": ["unknown"],
                      "onehot": ["Sex", "Embarked"], "text": ["Name"], "scale": "standard",
                      "missing": "impute"} and not offers
    assert len(lcsweep("init", "data.csv", "--force").stderr.splitlines()) <= 24
    assert not warnings_in(messages("run", "sweep.yaml", "-o", "out.h5", "--set=seeds=2"))
    assert init("data.csv", "--ignore=Fare", "--missing=drop")[0]["ignore"][:2] == ["Fare",
                                                                                    "PassengerId"]


def test_wisconsin_without_a_header():
    data, rng = load_breast_cancer(), numpy.random.default_rng(0)
    write_columns({"id": rng.choice(10**7, 569, replace=False),
                   "d": numpy.where(data.target, "B", "M"), **dict(enumerate(data.data.T))})
    Path("data.csv").write_text(Path("data.csv").read_text().partition("\n")[2])
    source, offers, _ = init("data.csv")
    assert (source["label"], source["ignore"], source["scale"]) == (2, [1], "standard")
    assert [*offers] == ["ignore"]


@pytest.mark.parametrize("load", [load_iris, load_digits, load_breast_cancer])
def test_clean_tables_are_left_whole(load):
    data = load()
    write_columns({**dict(zip(data.feature_names, data.data.T)), "kind": data.target})
    source, offers, told = init("data.csv")
    assert set(source) <= {"kind", "name", "train", "label", "scale"} and {*offers} <= {"ignore"}
    assert not warnings_in(told) and not warnings_of()


@pytest.mark.parametrize("names", [["a1a"], ["a1a", "a1a.t"], ["w1a", "w1a.t"], ["w1a"],
                                   ["splice", "splice.t"], ["phishing.svm.gz"]], ids="+".join)
def test_public_data_raises_no_alarm(names):
    source, offers, told = init(data_file(names[0]), *[f"--test={data_file(n)}" for n in names[1:]])
    assert not offers and not warnings_in(told) and not warnings_of()
    assert ("duplicates" in source) == ("phishing" in names[0])


@pytest.mark.parametrize("seed", range(6))
def test_groups_are_known_by_their_values(seed):
    rng = numpy.random.default_rng(seed)
    count = 20 + 15 * seed
    member = rng.permutation(numpy.repeat(numpy.arange(count), 3 + seed))
    alike = {name: (values[member] + 0.2 * rng.normal(size=len(member))).round(3)
             for name, values in noise(rng, count).items()}
    pure = seed % 3 != 0
    names = rng.choice(5000, count, replace=False)[member]
    write_columns({"grade": rng.integers(0, 15, len(member)),
                   "q": names if seed % 2 else [f"k{name}" for name in names],
                   **(alike if seed % 3 != 1 else noise(rng, len(member))),
                   "label": rng.integers(0, 2, len(member))[member if pure else slice(None)]})
    assert init("data.csv")[0]["group"] == "q"


@pytest.mark.parametrize("name, values, keys", [
    ("n", numpy.random.default_rng(0).permutation(120) + 500, {"ignore": ["n"]}),
    ("n", list(range(60)) * 2, {"ignore": ["n"]}), ("n", range(9000, 8160, -7), {"ignore": ["n"]}),
    ("n", [f"{1 + i % 28}/{1 + i // 28}/2021" for i in range(120)], {}),
    ("hour", list(range(24)) * 5, {}), ("year", numpy.arange(120) // 6 + 1990, {}),
    ("n", [9999 if i % 9 == 0 else i * 37 % 101 for i in range(120)],
     {"na": [9999], "missing": "impute"}),
    ("income", numpy.random.default_rng(0).integers(10**5, 10**6, 120), {}),
    ("a,\n: #b", ["u", "v", "w"] * 40, {"onehot": ["a,\n: #b"]})], ids=range(9))
def test_columns_are_known_by_their_values(name, values, keys):
    rng = numpy.random.default_rng(1)
    write_columns({name: values, **noise(rng, 120), "label": rng.integers(0, 2, 120)})
    source, offered, _ = init("data.csv")
    usual = {"kind", "name", "train", "label", "scale"}
    assert {key: source[key] for key in source.keys() - usual} == keys and not offered
    assert not warnings_of()


@pytest.mark.parametrize("constant, scale", [(0, None), (1, None), (2024, "standard")])
def test_a_large_constant_is_scaled_away(constant, scale):
    rng = numpy.random.default_rng(1)
    write_columns({"year": [constant] * 120, **noise(rng, 120), "label": rng.integers(0, 2, 120)})
    assert init("data.csv")[0].get("scale") == scale


@pytest.mark.parametrize("rows, width, values",
                         [(60, 1, 6), (300, 3, 4), (500, 12, 2), (3000, 5, 9)])
def test_natural_repeats_are_no_leak_but_copies_are(rows, width, values):
    rng = numpy.random.default_rng(0)
    for path in ("data.csv", "test.csv"):
        table = {f"x{j}": rng.integers(0, values, rows) for j in range(width)}
        write_columns({**table, "label": rng.integers(0, 2, rows)}, path)
    assert "duplicates" not in init("data.csv")[0]
    assert not warnings_on("") and not warnings_on("test=test.csv")
    assert codes(warnings_on("test=data.csv duplicates=keep")) == ["test_rows_in_training"]
    picked = rng.permutation(numpy.arange(rows * 11 // 10) % rows)
    table = {**table, **noise(rng, rows, 2), "label": rng.integers(0, 2, rows)}
    write_columns({name: column[picked] for name, column in table.items()})
    assert init("data.csv")[0]["duplicates"] == "group"
    assert codes(warnings_on("duplicates=keep")) == ["test_rows_in_training"]


def test_one_class_is_warned_of_once():
    rng = numpy.random.default_rng(0)
    write_columns({**noise(rng, 100), "label": [1] * 4 + [0] * 96})
    told = warnings_on("stratify=false", sizes=[5, 75], ranks=2)
    assert codes(told) == ["one_test_class", "one_class_at_small_size"]
    held, prefix = (warning["text"] for warning in told)
    assert "test rows hold one class" in held and "first 5 training rows hold one class" in prefix
    assert not warnings_on("stratify=true", sizes=[25, 75])
    assert "sorted by class" in warnings_on("split=ordered stratify=false")[0]["text"]
    write_columns({**noise(rng, 100), "label": ["a", "b"] * 45 + ["late"] * 10})
    assert "'late'" in warnings_on("split=ordered")[0]["text"] and not warnings_on("stratify=true")


def test_slips_do_not_pass_for_classes_or_gaps():
    rng = numpy.random.default_rng(0)
    write_columns({**noise(rng, 61, 2), "label": ["yes", "no"] * 30 + ["yse"]})
    assert "'yse' (1)" in only(init("data.csv")[2], "rare_class")["text"]
    header, *rows = Path("data.csv").read_text().splitlines()[:-1]
    Path("data.csv").write_text("\n".join([header, "cm,kg,yes", *rows]))
    assert ":2:" in lcsweep("init", "data.csv", "--force", status=2).stderr


def test_a_name_that_is_not_utf8_is_refused():
    name = os.fsdecode(b"gr\xf6\xdfe.csv")
    write_columns({"x": [1, 2, 3, 4], "label": [0, 1, 0, 1]}, name)
    assert b"not UTF-8" in lcsweep("init", name, status=2, text=False).stderr
    assert not Path("sweep.yaml").exists()


@pytest.mark.parametrize("first, second, code", [
    ("P07", "p7", "groups_joined"), ("007", "7", "groups_joined"),
    ("Émile", "émile", "groups_joined"), ("3F2A", "3f2a", "groups_joined"),
    ("aB3x", "Ab3x", "similar_groups"), ("b", "B", "similar_groups"), ("1.1", "1.10", None),
    ("1.01", "1.1", None), ("70", "7", None), ("P0", "P", None),
    ("90071992547409921", "90071992547409922", None)])
def test_two_spellings_of_one_group_are_joined_or_asked_about(first, second, code):
    rng = numpy.random.default_rng(0)
    write_columns({"who": [first, second, *(f"g{k}" for k in range(38))] * 3, **noise(rng, 120),
                   "label": rng.integers(0, 2, 120)})
    stops = code == "similar_groups"
    told = [record for record in messages("init", "data.csv", "--group=who", status=2 * stops)
            if record["code"] in ("groups_joined", "similar_groups")]
    assert codes(told) == ([code] if code else [])
    assert all(f"'{first}' and '{second}'" in record["text"] for record in told)
    if stops:
        assert codes(warnings_on("group=who keep=who")) == [code]


def test_a_bound_among_numbers_does_not_become_a_gap_in_silence():
    rng = numpy.random.default_rng(0)
    write_columns({"dose": [v if v < 190 else "over 200" for v in rng.integers(0, 200, 300)],
                   "age": [v if v < 85 else "unknown" for v in rng.integers(0, 90, 300)],
                   "label": rng.integers(0, 2, 300)})
    assert "'over 200'" in lcsweep("init", "data.csv", status=2).stderr


@pytest.mark.parametrize("form", ["{},63 €", "1.{},63\u00a0€", "-$1,{}.50", "1 {} CHF", "{} µg/l"])
def test_init_keeps_amounts_and_passes_over_a_last_column_of_rare_comments(form):
    rng = numpy.random.default_rng(0)
    write_columns({**noise(rng, 300), "paid": [form.format(v) for v in rng.integers(100, 999, 300)],
                   "plan": rng.choice(list("abc"), 300),
                   "remark": rng.choice(["", "called", "late"], 300, p=[0.9, 0.05, 0.05])})
    source, _, told = init("data.csv")
    assert source["label"] == "plan" and "paid" not in source.get("ignore", [])
    assert "'paid'" in only(told, "amounts_read")["text"]


def test_a_value_after_a_flag_is_named_as_the_fault():
    write_columns({"x": range(20), "label": [0, 1] * 10})
    assert "--stratify takes no value" in refusal("data.csv", "--stratify", "true")


def test_a_list_of_over_ten_thousand_columns_is_one_source():
    names = [f"c{k}" for k in range(10001)]
    rows = [[*names, "label"]] + [["ab"[(r + k) % 3 % 2] for k in range(10001)] + [str(r % 2)]
                                  for r in range(24)]
    Path("wide.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    lcsweep("init", "wide.csv")
    assert "c10000" in Path("sweep.yaml").read_text()
    lcsweep("run", "sweep.yaml", "-o", "out.h5", "--set", "seeds=1", "--set", "sizes=10")
