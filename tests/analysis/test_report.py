"""The report gives one answer, and the same one as `rank` and `compare`."""
import csv
import re
from pathlib import Path

import numpy as np
import pytest

from driver import codes_of, csv_rows, error_of, lcsweep, run_sweep
from pictures import report

SIZES = np.array([25, 50, 100, 200, 400])
RISING = 0.85 - 1 / np.sqrt(SIZES)


def imported(scores, learners="ABCD", source="s{}"):
    """`scores` is by source, learner, seed and size."""
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([("source", "learner", "seed", "size", "accuracy"), *(
            (source.format(s), learners[k], seed, SIZES[i], score)
            for (s, k, seed, i), score in np.ndenumerate(scores) if not np.isnan(score))])
    lcsweep("import", "in.csv", "-o", "in.h5", "--force", "--independent")
    return "in.h5"


def noisy(curves, sources=1, seeds=8, noise=0.002, seed=0):
    shape = (sources, len(curves), seeds, len(SIZES))
    return np.array(curves)[:, None] + noise * np.random.default_rng(seed).normal(size=shape)


def sections():
    parts = re.split(r'<h2 id="(\w+)">', Path("out.html").read_text())
    return dict(zip(parts[1::2], parts[2::2]))


def rows(html):
    return [re.findall(r"<t[hd][^>]*>([^<]*)", row) for row in re.findall("<tr.*?</tr>", html)]


def test_findings_plot_and_table_take_the_mean():
    scores = noisy([RISING, RISING + 0.01])
    scores[0, 0, :3] += 0.1  # so A has the better mean, and B the better median
    report(imported(scores))
    page, means = sections(), 100 * scores[0, :, :, -1].mean(axis=1)
    assert list(page) == ["findings", "curves", "comparisons", "forecast"]
    assert f"“A” has the best mean test accuracy, {means[0]:.2f}%" in page["findings"]
    assert "Mean of 8 seeds" in page["curves"]
    _, heading, *table = rows(page["curves"])
    assert [row[heading.index("last")] for row in table] == [f"{mean:.2f}" for mean in means]


def test_the_crossing_is_the_one_that_compare_gives():
    path = imported(noisy([RISING, 0.76 + 0 * SIZES]))
    row, = csv_rows("compare", path, "A", "B", "--crossing", "--csv")
    crossing = "{:.0f} [{:.0f}, {:.0f}]".format(
        *(float(row["crossing_size" + end]) for end in ("", "_low", "_high")))
    report(path)
    assert f"cross at {crossing} rows" in sections()["findings"]
    assert rows(sections()["comparisons"])[-1][-1] == crossing


def test_only_a_source_with_a_dip_gets_tables_of_dips():
    scores = noisy([RISING, RISING], sources=2)
    scores[1, 0, :, 2] -= 0.15
    report(imported(scores))
    assert list(sections())[-2:] == ["forecast", "dips"]
    assert ["s1"] in rows(sections()["dips"]) and ["s0"] not in rows(sections()["dips"])


@pytest.mark.parametrize("leads", [(0, 0, 0), (0.03, 0.03, 0), (0, 0.02, 0.06)])
def test_over_many_sources_it_tells_what_rank_tells(leads):
    scores = noisy([RISING + lead for lead in leads], sources=12, seeds=3, noise=0.02)
    scores[:4, :, :, -1] = np.nan
    path = imported(scores)
    report(path)
    page = sections()
    assert list(page)[:3] == ["findings", "sources", "ranks"]
    top = csv_rows("rank", path, "--largest", "--csv")[0]
    leader = top["learner_name"]
    assert f"“{leader}” has the best mean rank: {float(top['mean_rank']):.2f}" in page["findings"]
    beaten = {row["b_name"] for row in csv_rows("rank", path, "--largest", "--table", "pairs",
                                                "--csv")
              if row["a_name"] == leader and row["winner"] == "A"}
    assert len(beaten) == sum(lead < max(leads) for lead in leads)
    assert set(re.findall("It is shown to beat (.*?)[.]", page["findings"])) == (
        {"every other learner"} if len(beaten) == 2 else {f"“{name}”" for name in beaten})
    assert ("not told apart" in page["findings"]) == (len(beaten) < 2)
    assert ("not shown to differ (Friedman" in page["findings"]) == (not beaten)
    assert (f"all others is “{leader}” at" in page["findings"]) == (len(beaten) == 2)
    assert "cannot be told" not in page["findings"] and page["ranks"].count("<figure>") == 2
    printed = [line.split() for line in lcsweep("rank", path).stdout.splitlines()]
    assert all(" ".join(row).split() in printed for row in rows(page["ranks"])[:4])
    means = 100 * scores.mean(axis=2)
    assert rows(page["sources"])[1:] == [
        [f"s{s}", str(SIZES[k]), *(f"{mean:.2f}" for mean in means[s, :, k])]
        for s, k in enumerate([-2] * 4 + [-1] * 8)]


def test_wins_run_on_across_the_sizes_of_other_sources():
    scores = noisy([RISING + 0.05, RISING], sources=2)
    scores[0, :, :, 2] = np.nan
    report(imported(scores))
    assert rows(sections()["comparisons"])[2][2] == "25 to 400"


def test_names_stay_text_among_many_sources():
    hostile = "<script>'\"&</table>"
    page = report(imported(noisy([RISING + 0.05, RISING], sources=6, seeds=2), [hostile, "B"],
                           hostile + "{}"))
    assert "script" not in page.tags and {hostile, hostile + "5"} <= set(page.pieces)


def test_each_task_has_its_own_learners_and_metric():
    result = run_sweep({"sources": ["random8 n=5", "linear n=5"], "sizes": [20, 40], "seeds": 3,
                        "learners": [{"kind": "majority", "only": "random8"},
                                     {"kind": "lda", "only": "random8"},
                                     "ridge lambda=0.1", "ridge lambda=10"]})
    report("out.h5")
    classes, numbers = sections()["findings"].split(">regression<")
    assert "test accuracy" in classes and "test accuracy" not in numbers
    best = result.r2.isel(source=1, train_size=-1).mean(["seed", "shuffle"]).max()
    assert float(re.search(r"best mean test R², ([\d.]+)", numbers)[1]) == pytest.approx(
        best, abs=1e-3)
    classes, numbers = sections()["comparisons"].split(">regression<")
    assert "A is lda" in classes and "A is ridge" in numbers and "lda" not in numbers


@pytest.mark.parametrize("rare", [False, True])
def test_notes_on_the_data_stand_open_only_with_a_warning(rare):
    x = np.random.default_rng(0).normal(size=(400, 2))
    y = np.arange(400) % 100 == 0 if rare else x.sum(axis=1) > 0
    np.savetxt("t.csv", np.c_[x * [1, 1000], y], delimiter=",", header="u,v,target", comments="")
    run_sweep({"sources": [{"kind": "file", "train": "t.csv"}], "learners": ["lda"],
               "sizes": [16, 64]})
    report("out.h5")
    top = Path("out.html").read_text().partition("<h2")[0]
    assert "About the data" in top
    assert ("Warning:" in top) == (" open>" in top) == rare


def test_the_gain_over_many_sources_has_its_interval():
    path = imported(noisy([RISING, RISING - 0.1], sources=5, noise=0.01))
    report(path)
    said = re.search(r"accuracy by (\S+) points \[(\S+), (\S+)\]", sections()["findings"])
    gains = [[float(row["forecast" + end]) - float(last["mean"]) for end in ("", "_low", "_high")]
             for row, last in zip(csv_rows("fit", path, "--where", "learner=A", "--csv"),
                                  csv_rows("summary", path, "--where", "learner=A", "--where",
                                           "size=400", "--by-size", "--csv"))]
    assert list(map(float, said.groups())) == pytest.approx(100 * np.median(gains, 0), abs=0.006)


def test_sizes_without_a_test_are_named():
    scores = noisy([RISING, RISING])
    assert "no test" not in lcsweep("compare", imported(scores), "A", "B").stdout
    assert "untested" not in codes_of("compare", "in.h5", "A", "B")
    scores[:, :, 1:, 3:] = np.nan
    lines = lcsweep("compare", imported(scores), "A", "B").stdout.splitlines()
    assert [line.split()[0] for line in lines if line.endswith("  no test")] == ["200", "400"]
    assert lines[-2].endswith("sizes with no test") and lines[-1].endswith("200 to 400")
    assert lcsweep("compare", "in.h5", "A", "B", "--crossing").stdout.endswith("200 to 400\n")
    assert "untested" in codes_of("compare", "in.h5", "A", "B", "--csv")
    report("in.h5")
    assert rows(sections()["comparisons"])[2][-1] == "200 to 400"


def test_a_target_out_of_reach_is_told_in_words():
    path = imported(noisy([RISING]))
    assert error_of("fit", path, "--target", 70)["text"].endswith("write 0.7")
    for target, reached in ((0.8, True), (0.999, False)):
        table = lcsweep("fit", path, "--target", target).stdout
        assert not re.search(r"\binf\b", table) and ("out of reach" not in table) == reached
        assert ("out_of_reach" not in codes_of("fit", path, "--target", target)) == reached
    assert csv_rows("fit", path, "--target", 0.999, "--csv")[0]["forecast_size"] == "inf"
