"""Tables as spreadsheets and statistics programs export them give the results of clean ones."""
import json

import numpy
import pandas
import pytest

import leaks
from datafiles import read_back, write
from driver import codes, run_sweep


def sweep_of(texts, learner="knn", sizes=20):
    """The results for each text as a file, and the keys that were chosen for each."""
    result = run_sweep({"sources": [{"kind": "file", "name": name, "train": write(text, name)}
                                    for name, text in texts.items()],
                        "learners": [learner], "sizes": sizes, "seeds": 2}, "--force")
    return result, {name: leaks.chosen(json.loads(found))
                    for name, found in zip(texts, result.findings.values)}


def test_ids_with_a_thousands_mark_are_ids_whatever_the_decimal_mark():
    rng = numpy.random.default_rng(0)
    subject = rng.permutation(numpy.arange(300) % 60)
    X = rng.normal(size=(60, 4))[subject] + 0.2 * rng.normal(size=(300, 4))
    y = rng.integers(2, size=60)[subject]
    visits, loose = (leaks.table_of(rng, rows, y, False) for rows in (X, rng.normal(size=X.shape)))
    measured = 1000 + rng.lognormal(9, 1, 300).astype(int)
    cases = {"group": (visits, 5101 + subject), "across": (visits, 970 + subject),
             "serial": (loose, 5101 + rng.permutation(300)), "measured": (visits, measured),
             "sorted": (loose, numpy.sort(measured) + 7 * numpy.arange(300))}
    texts = {}
    for case, (table, ids) in cases.items():
        for k, (separator, decimal, group) in enumerate([";,,", ";.,", ";,.", ",.."]):
            spelled = pandas.Series([f"{v:,}".replace(",", group) for v in ids], name="q")
            if case != "sorted" or decimal == group:
                texts[f"{case}-{k}"] = pandas.concat([spelled, table], axis=1).to_csv(
                    sep=separator, decimal=decimal, index=False)
    for name, keys in sweep_of(texts)[1].items():
        right = {"group": "group", "across": "group", "serial": "ignore"}.get(name[:-2])
        assert {key: keys[key] for key in ("group", "ignore") if key in keys} \
            == ({right: "q"} if right else {}), name


@pytest.mark.parametrize("fields, numbers", [
    ("850 1,200 430 12,500 975", [850, 1200, 430, 12500, 975]),
    ("850 0 430 451,000 975 451,000", [850, 0, 430, 451, 975, 451]),
    ("999 1,200 998 12,500 997", [999, 1.2, 998, 12.5, 997])])
def test_a_column_whose_hundreds_are_whole_has_thousands(fields, numbers):
    rows = [f"{field};{k},5;{k % 2}" for k, field in enumerate(fields.split())]
    assert [row[0] for row in read_back(write("\n".join(["a;b;label", *rows])))[0]] == numbers


def test_drift_is_found_along_the_day_numbers_of_other_programs():
    rng = numpy.random.default_rng(0)
    walks = rng.normal(size=(300, 5)).cumsum(axis=0)
    day = numpy.arange(300)
    y = (numpy.sin(day / 9) + 0.3 * rng.normal(size=300) > 0).astype(int)
    drifting = leaks.table_of(rng, walks, y, False)
    steady = drifting.sample(frac=1, random_state=0)
    dates = {"visit_date": 45123 + day, "Aufnahmedatum": 45123.25 + day / 4, "dt": 21000 + 2 * day,
             "fecha": 13.9e9 + 86400 * day, "päivä": 45123 + day // 2,
             "date": numpy.where(day == 7, numpy.nan, 45123 + day)}
    tables = {name: drifting.assign(**{name: days}) for name, days in dates.items()}
    tables["shuffled"] = tables["visit_date"].sample(frac=1, random_state=0)
    tables["steady"] = steady.assign(visit_date=45123 + day)
    tables["salary"] = drifting.assign(salary=45123 + 9.5 * day).sample(frac=1, random_state=0)
    chosen = sweep_of({name: table.rename(columns={"z": "label"}).to_csv(index=False)
                       for name, table in tables.items()})[1]
    assert [keys.get("order") for keys in chosen.values()] == [*dates, "visit_date", None, None]
