"""The rows that order, test_where and group_pattern put on each side."""
from datetime import date, timedelta

import numpy as np
import pytest

from datafiles import refusal, train, write, write_columns
from driver import csv_rows, run_sweep


def rows_held_out(**keys):
    """For each source and seed, the rows' places in the file, from 0."""
    run_sweep({"sources": [{"kind": "file", "train": "data.csv", **keys}], "learners": ["majority"],
               "sizes": [4], "seeds": 2, "record": ["predictions"]})
    cells = {}
    for row in csv_rows("export", "out.h5", "--predictions", "--csv"):
        cells.setdefault((row["source"], row["seed"]), set()).add(int(row["row"]) - 1)
    return list(cells.values())


def table(rows, **columns):
    write_columns({**columns, "x": np.random.default_rng(0).normal(size=rows),
                   "label": np.arange(rows) % 2})


@pytest.mark.parametrize("spell", [
    int, lambda k: f"{date(2020, 1, 9) + timedelta(int(k)):%d/%m/%Y}"])
def test_order_tests_on_the_latest_rows_and_parts_no_tie(spell):
    days = np.random.default_rng(0).permutation(np.arange(60) // 6)
    table(60, day=list(map(spell, days)))
    assert rows_held_out(order="day", holdout=0.28) == [set(np.flatnonzero(days >= 7))] * 2


def test_sorting_keeps_each_row_whole():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 5)) * (rng.random((40, 5)) < 0.4)
    models = []
    for rows in (np.arange(40), rng.permutation(40)):
        write_columns({"t": rows, "w": 1 + rows % 3, **dict(zip("abcde", x[rows].T)),
                       "label": x[rows].sum(1) + rows % 2})
        models.append(train("data.csv", "--order", "t", "--weight", "w", "--task", "regression",
                            "--holdout", "0.25", "--label", "label", learner="ridge C=1"))
    assert models[0]["w"] == models[1]["w"] and models[0]["r2"] == models[1]["r2"]


def test_a_list_of_sites_leaves_out_one_at_a_time_and_rows_keep_their_numbers():
    sites = np.array(["north", "Süd", "3"])[np.arange(30) % 3]
    table(30, site=sites, z=["" if k in (0, 4) else k % 5 for k in range(30)])
    held = rows_held_out(test_where=["site=north", "site=Süd", "site=3.0"], missing="drop")
    assert held == [set(range(k, 30, 3)) - {0, 4} for k in range(3) for _ in range(2)]
    model = train("data.csv", "--test-where", "site=north", "--missing", "drop")
    assert model["columns"][0]["role"] == "ignored" and model["train_size"] == 19


def test_a_group_that_reaches_the_test_site_is_not_trained_on():
    table(20, site=["a"] * 5 + ["b"] * 15, who=np.arange(20) // 2)
    assert train("data.csv", "--test-where", "site=a", "--group", "who")["train_size"] == 14


def test_group_pattern_keeps_replicates_together():
    table(60, sample=[f"S{k % 20}_rep{k // 20}" for k in range(60)])
    for held in rows_held_out(group="sample", group_pattern="^(S[0-9]+)_"):
        assert len(held) == 15 and len({row % 20 for row in held}) == 5


@pytest.mark.parametrize("options, named", [
    ("--test-where site=c", "matches no row"), ("--test-where site", "COLUMN=VALUE"),
    ("--test-where site=a --holdout 0.5", "keep one"), ("--test-where label=1", "is the label"),
    ("--group site --group-pattern a", "brackets"), ("--group site --group-pattern (a)", "'b'"),
    ("--ignore site --group-pattern (a)", "needs group"), ("--ignore site --order site", "'a'"),
    ("--ignore site --order t", ":4:")])
def test_faults_are_named(options, named):
    table(6, site=list("ababab"), t=[1, 2, "" if "--order t" in options else 3, 4, 5, 6])
    assert named in refusal("data.csv", *options.split())


def test_an_index_0_in_held_out_rows_alone_changes_no_model():
    rows = "".join(f"{(-1) ** k} 1:{k % 5 + 1} 2:{(-1) ** k + k / 9}\n" for k in range(11))
    models = [train(write(rows + last), "--split", "ordered", "--holdout", "0.25",
                    learner="svm kernel=gaussian C=1 gamma=0.5")
              for last in ("1 1:2\n", "1 0:3 1:2\n")]
    for key in ("features", "first_index", "support"):
        assert models[0][key] == models[1][key]
