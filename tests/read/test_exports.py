"""Tables as spreadsheets and statistics programs export them give the results of clean ones."""
import json

import numpy
import pandas
import pytest

import leaks
from datafiles import read_back, write
from driver import csv_rows, error_of, lcsweep, run_sweep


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
    ("3,125 15,625 125 250 500", [3.125, 15.625, 125, 250, 500]),
    ("999 1,200 998 12,500 997", [999, 1.2, 998, 12.5, 997])])
def test_a_column_whose_hundreds_are_whole_has_thousands(fields, numbers):
    rows = [f"{field};{k},5;{k % 2}" for k, field in enumerate(fields.split())]
    assert [row[0] for row in read_back(write("\n".join(["a;b;label", *rows])))[0]] == numbers


def test_a_point_between_commas_is_a_decimal_mark():
    rows = [f"{v},{k % 2}" for k, v in enumerate(["850", "1.250", "430", "975"])]
    assert read_back(write("\n".join(["a,label", *rows])))[0][1][0] == 1.25


def test_a_series_without_a_date_is_tested_on_its_end():
    rng, step = numpy.random.default_rng(0), numpy.arange(600)
    walks = rng.normal(size=(600, 6)).cumsum(axis=0)
    drifting = leaks.table_of(rng, walks, (numpy.sin(step / 9) > 0).astype(int), False)
    steady = drifting.sample(frac=1, random_state=0)
    hours = pandas.date_range("2021-12-25", periods=600, freq="60min")
    clocks = {"t": {"t": step}, "week": {"week": step // 3}, "timeStep": {"timeStep": step / 4},
              "none": {part: getattr(hours, part) for part in ("year", "month", "day", "hour")}}
    tables = {f"{kind}-{order}": table.assign(**clock) for order, clock in clocks.items()
              for kind, table in [("drifting", drifting), ("steady", steady)]}
    frailty = numpy.sort(rng.normal(size=600))
    tables["survival"] = leaks.table_of(
        rng, frailty[:, None] + 0.6 * rng.normal(size=(600, 4)),
        (frailty + rng.normal(size=600) > 0).astype(int), False, time=numpy.exp(frailty).round(2))
    chosen = sweep_of({name: table.rename(columns={"z": "label"}).to_csv(index=False)
                       for name, table in tables.items()})[1]
    for name, keys in chosen.items():
        right = ["ordered", name[9:]] if name.startswith("drifting") else [None, None]
        assert [keys.get(key) for key in ("group", "split", "order")] == [None, *right], name


def test_a_subject_is_found_across_sites_and_spellings():
    rng = numpy.random.default_rng(0)
    subject, visit = numpy.divmod(rng.permutation(400), 2)
    site, number = numpy.divmod(subject, 20)
    X = rng.normal(size=(200, 6))[subject] + 0.3 * rng.normal(size=(400, 6))
    y = rng.integers(2, size=200)[subject]
    visits, loose = (leaks.table_of(rng, rows, y, False) for rows in (X, rng.normal(size=X.shape)))

    def text(table, **ids):
        return pandas.concat([pandas.DataFrame(ids), table], axis=1).to_csv(index=False)

    def spelled(*forms):
        return text(visits, q=[forms[v].format(s) for s, v in zip(subject, visit)])

    result, chosen = sweep_of({
        "plain": spelled("P{}", "P{}"), "cases": spelled("P{:03}", "p{}"),
        "zeros": spelled("{:03}", "{}"), "prefixes": spelled("P{}_a", "p{}_b"),
        "sites": text(visits, a=site, q=number + 1), "loose": text(loose, a=site, q=number + 1)},
        sizes="all")
    assert [keys.get("group") for keys in chosen.values()] == ["q"] * 5 + [None]
    scores = result.accuracy.transpose("source", ...).values.reshape(6, -1)
    assert (scores[:4] == scores[0]).all()


def test_drift_is_found_along_the_day_numbers_of_other_programs():
    rng = numpy.random.default_rng(0)
    walks = rng.normal(size=(300, 5)).cumsum(axis=0)
    day = numpy.arange(300)
    y = (numpy.sin(day / 9) + 0.3 * rng.normal(size=300) > 0).astype(int)
    drifting = leaks.table_of(rng, walks, y, False)
    steady = drifting.sample(frac=1, random_state=0)
    written = pandas.date_range("2021-01-01", periods=300)
    dates = {"visit_date": 45123 + day, "Aufnahmedatum": 45123.25 + day / 4, "dt": 21000 + 2 * day,
             "fecha": 13.9e9 + 86400 * day, "päivä": 45123 + day // 2,
             "Date": 2021 + day / 365, "seen": written.strftime("%d%b%Y:%H:%M:%S"),
             "when": numpy.where(day == 7, "0000-00-00", written.strftime("%Y-%m-%d")),
             "date": numpy.where(day == 7, numpy.nan, 45123 + day)}
    tables = {name: drifting.assign(**{name: days}) for name, days in dates.items()}
    tables["shuffled"] = tables["visit_date"].sample(frac=1, random_state=0)
    tables["steady"] = steady.assign(visit_date=45123 + day)
    tables["salary"] = drifting.assign(salary=45123 + 9.5 * day).sample(frac=1, random_state=0)
    chosen = sweep_of({name: table.rename(columns={"z": "label"}).to_csv(index=False)
                       for name, table in tables.items()})[1]
    assert [keys.get("order") for keys in chosen.values()] == [*dates, "visit_date", None, None]
    mixed = drifting.assign(seen=numpy.where(day == 7, "44204", written.strftime("%Y-%m-%d")))
    assert "on line 9" in error_of("init", write(mixed.to_csv(index=False)), "--force")["text"]


def test_an_id_may_be_numbered_on_or_merged():
    rng = numpy.random.default_rng(0)
    subject, visit = numpy.divmod(numpy.arange(300), 5)
    X = rng.normal(size=(60, 4))[subject] + 0.2 * rng.normal(size=(300, 4))
    y = rng.integers(2, size=60)[subject]
    visits, loose = (leaks.table_of(rng, rows, y, False) for rows in (X, rng.normal(size=X.shape)))
    loose["z"] = rng.permutation(y)
    dotted, merged = subject + 1 + visit / 10, numpy.where(visit, numpy.nan, subject + 1)

    def text(table, ids, name="q"):
        return table.set_axis(pandas.Index(ids, name=name)).to_csv()

    chosen = sweep_of({"visits": text(visits, dotted), "names": text(visits, dotted, None),
                       "loose": text(loose, dotted), "sparse": text(loose, merged)})[1]
    assert [keys.get("group") for keys in chosen.values()] == ["q", "1", None, None]
    assert error_of("init", write(text(visits, merged)), "--force")["key"] == "group"


def patients():
    rng = numpy.random.default_rng(1)
    table = pandas.DataFrame({"age": rng.integers(20, 85, 150), "score": rng.integers(1, 6, 150),
                              "income": rng.lognormal(7, 1, 150).round(2),
                              "smoker": rng.choice(["yes", "no"], 150)})
    table.loc[3, "income"], table.loc[4:9, "income"] = 999, 0
    return table.assign(cost=(90 * table.age + 700 * table.score - 6000
                              + rng.normal(0, 500, 150)).round(2))


def assert_one_curve(texts):
    result = sweep_of(texts, "ridge cost=1", "all")[0]
    scores = result.r2.transpose("source", ...).values.reshape(len(texts), -1)
    assert scores[0].min() > 0.7
    assert [name for name, own in zip(texts, scores) if (own != scores[0]).any()] == []


def test_footers_repeated_headers_and_accounts_change_nothing():
    table = patients()
    plain = table.to_csv(index=False)
    lines = plain.splitlines(True)
    sums, means = ("{:.10g},{:.10g},{:.10g},,{:.10g}\n".format(*row.round(2)) for row in
                   (table.drop(columns="smoker").sum(), table.drop(columns="smoker").mean()))
    money = table.assign(income=[f" $ {v:,.2f} " if v else " $ -   " for v in table.income],
                         cost=table.cost.map("{:.2f} €".format))
    assert_one_curve({
        "plain": plain, "sums": plain + sums, "means": plain + means,
        "named": plain + "Summe" + sums[sums.index(","):] + means + "\nSource: A, B\n",
        "remark": plain + "(150 rows)\n", "joined": "".join(lines[:70] + lines[:1] + lines[70:]),
        "money": money.to_csv(index=False) + f"Total,,,,{table.cost.sum():.2f} €\n"})


def test_a_last_row_that_is_large_or_filled_with_means_stays():
    rows = [f"{k % 7},{k % 4},{'ab'[k % 2]}\n" for k in range(28)]
    for last in "3,1.5,a\n", "500,2,b\n":
        assert len(read_back(write("".join(["u,v,label\n", *rows, last])))[0]) == 29


def test_codes_for_gaps_give_the_curve_of_empty_fields():
    def marked(age="", score="", cost=""):
        table = patients().astype(object)
        for start, (name, marks) in enumerate({"age": age, "score": score, "cost": cost}.items()):
            table.loc[10 + start::20, name] = numpy.resize(numpy.array(marks, object), 7)
        return table.to_csv(index=False)

    assert_one_curve({"empty": marked(), "several": marked([-999, -998], [97, 98, 99], -99999),
                      "small": marked([-9, -8], -9), "both ends": marked([-99, 9999]),
                      "an income too": marked(999), "amid": marked(cost=-999),
                      "words": marked(".a", cost=["-", "n.a."])})


def test_values_that_only_resemble_codes_or_sums_stay():
    rng = numpy.random.default_rng(0)
    table = pandas.DataFrame({
        "zone": rng.choice([-9, -8, -7, -6, -5, 0, 1, 2, 8], 200),
        "price": rng.choice([9, 19, 49, 199, 999], 200), "fee": rng.choice([4.9, 9.9, 99.9], 200),
        "signal": rng.choice([-99, -98, -95, -94], 200), "age": rng.integers(18, 100, 200),
        "cold": rng.integers(-9, 25, 200), "label": rng.integers(2, size=200)})
    assert "na" not in sweep_of({"honest": table.to_csv(index=False)})[1]["honest"]
    rows = [f"{k},{k % 2}\n" for k in range(1, 11)]
    assert len(read_back(write("".join(["count,label\n", *rows, "55,1\n"])))[0]) == 11


def test_a_mark_for_one_column_holds_in_later_files():
    rows = [f"{999 if k % 9 == 0 else 20 + k % 13},{990 + k % 20},{k % 2}" for k in range(40)]
    write("\n".join(["age,pressure,label", *rows]))
    lcsweep("train", "data", "--learner=lda", "-o", "model")
    scores = [row["score"] for row in csv_rows(
        "predict", "model", write("age,pressure\n999,999\n,999\n999,\n30,999\n", "new"), "--csv")]
    assert scores[0] == scores[1] and len(set(scores)) == 3
