"""The analysis of R² and of errors, which have a perfect value and no worst one."""
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from driver import ROOT, codes_of, csv_rows, error_of, lcsweep, run_sweep
from pictures import report

sys.path.insert(0, str(ROOT / "jobs" / "forecast"))
import calibrate_errors  # noqa: E402

SIZES = 25 * 2 ** np.arange(7)
pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def import_errors(curves, unit=1.0):
    """From (source, learner) to 1 - R² at each seed and size."""
    Path("curves.csv").write_text("source,learner,seed,size,R²,rmse,mean_squared_error\n" + "".join(
        f"{source},{learner},{seed},{size},{1 - error},{unit * error ** .5},{unit ** 2 * error}\n"
        for (source, learner), seeds in curves.items()
        for seed, curve in enumerate(np.atleast_2d(seeds)) for size, error in zip(SIZES, curve)))
    lcsweep("import", "curves.csv", "-o", "in.h5", "--force", "--independent")
    return "in.h5"


def numbers(rows, *columns):
    return np.array([[float(row[name] or "nan") for name in columns] for row in rows])


def forecasts(*args):
    return numbers(csv_rows("fit", *args, "--csv"), "forecast", "forecast_low", "forecast_high")


WILD = {("s", "wild start"): [51, 20, 3, 0.9, 0.5, 0.4, 0.35],
        ("s", "wild end"): [300, 100, 51, 9, 3, 2, 2.5],
        ("s", "nearly perfect"): 0.1 / SIZES, ("s", "perfect"): 0 * SIZES}


def test_the_forecast_of_an_error_is_the_one_that_was_calibrated():
    header = (ROOT / "src/analysis/stats/error_constants.h").read_text()
    gains, widths, covering = (np.array([row.split(",") for row in re.findall(r"{(.*)}", table)],
                                        float) for table in header.split("static")[1:])
    path = import_errors(dict(list(WILD.items())[:2]))
    for found, errors in zip(forecasts(path, "--at", 4 * 1600, "--level", 0.8), WILD.values()):
        gain, width = calibrate_errors.terms(SIZES, -np.log(errors), 1 - errors[-1])
        margins = np.array([0, -1, 1]) * (widths[1] @ width) * covering[1, 1]
        assert found == pytest.approx(1 - errors[-1] / np.exp(gains[1] @ gain + margins))


@pytest.mark.parametrize("unit", [1e-6, 1e5])
def test_every_curve_has_one_forecast_within_range_whatever_the_metric_and_unit(unit):
    path = import_errors(WILD, unit)
    r2, rmse, mse = (forecasts(path, "--variable", name) for name in ("r2", "rmse", "mse"))
    assert (r2[:, 1] <= r2[:, 0]).all() and (r2[:, 0] <= r2[:, 2]).all() and (r2 <= 1).all()
    assert (rmse >= 0).all() and 0.65 < r2[0, 0] < 0.85 and r2[3, 1] > 1 - 1e-6
    np.testing.assert_allclose(rmse[:3] ** 2, mse[:3], rtol=1e-6)
    np.testing.assert_allclose(mse[:3] / unit ** 2, 1 - r2[:3, [0, 2, 1]], rtol=1e-6)
    needed = [numbers(csv_rows("fit", path, "--csv", "--variable", name, "--target", target),
                      "forecast_size")[1] for name, target in (("r2", -1), ("mse", 2 * unit ** 2))]
    assert 1600 < needed[0] == pytest.approx(needed[1], rel=1e-4)


def test_a_target_or_an_imported_value_outside_the_range_is_refused():
    path = import_errors(WILD)
    assert "at most 1" in error_of("fit", path, "--target", 90)["text"]
    assert "above 0" in error_of("fit", path, "--variable", "rmse", "--target", -1)["text"]
    for table, fault in ("size,r2\n10,-50\n20,85\n", "above 1"), ("size,mse\n10,-3\n", "below 0"):
        Path("bad.csv").write_text(table)
        assert fault in error_of("import", "bad.csv", "-o", "bad.h5")["text"]


@pytest.mark.parametrize("variable, unit", [("r2", 1), ("rmse", 1e-6), ("mse", 1e4)])
def test_a_peak_with_heavy_tails_is_found_and_makes_no_other_curve_flat(variable, unit):
    random = np.random.default_rng(0)
    calm = np.exp(0.002 * random.normal(size=(10, 7)))
    peak = calm * (0.2 + 8 / SIZES)
    peak[:, 2] += 5 / random.normal(size=10) ** 2
    others = {("s", "learns"): calm * (0.3 + 4 / SIZES), ("s", "level"): calm}
    for curves in (others, {**others, ("s", "peaks"): peak}):
        rows = csv_rows("dips", import_errors(curves, unit), "--csv", "--variable", variable)
        assert [(row["flat"], row["peaking"]) for row in rows] == [
            ("no", "no"), ("yes", "no"), ("no", "yes")][:len(curves)]
    for name in "fall", "best_minus_worst":
        low, value, high = numbers(rows, f"{name}_low", name, f"{name}_high")[2]
        assert low < value < high
    assert ("largest rise" in lcsweep("dips", "in.h5", "--variable", variable).stdout) == (
        variable != "r2")


def test_level_curves_with_heavy_tails_seldom_dip():
    random = np.random.default_rng(1)
    path = import_errors({(source, "l"): 0.3 + 1 / random.chisquare(2, (10, 7))
                          for source in range(300)})
    assert np.mean([row["significant"] == "yes" for row in csv_rows("dips", path, "--csv")]) <= 0.05


def test_the_forecast_holds_on_the_linear_source_and_stays_above_its_noise():
    result = run_sweep({"sources": [{"kind": "linear", "n": [10, 20], "sigma": [0.5, 2]}],
                        "learners": ["ridge lambda=0", "ridge lambda=0.3"], "record": ["mae"],
                        "sizes": [8, 16, 32, 64, 128, 1024], "seeds": 10})
    sigma = np.repeat(result.source_sigma.values, 2)[:, None]
    for name, sign, best in (("r2", 1, 1 / (1 + sigma ** 2)), ("rmse", -1, sigma),
                             ("mae", -1, sigma * np.sqrt(2 / np.pi))):
        found = forecasts("out.h5", "--variable", name, "--where", "size<=128", "--at", 1024)
        truth = result[name].values[..., 0, -1].mean(axis=2).ravel()
        assert ((found[:, 1] < truth) & (truth < found[:, 2])).all()
        assert (sign * (best - found) > -1e-9).all()


def test_heavy_tails_leave_a_forecast_no_interval_but_do_not_hide_a_vast_lead():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(600, 2)), random.lognormal(0, 1.2, 600)
    np.savetxt("tails.csv", np.c_[x, 20 * x[:, 0] + noise], "%.5g", ",", header="a,b,y",
               comments="")
    run_sweep({"sources": ["file train=tails.csv label=y keep=a"], "sizes": [50, 100, 200, 400],
               "learners": ["ridge lambda=0", "mean"], "seeds": 10})
    assert np.isnan(forecasts("out.h5")[0]).tolist() == [False, True, True]
    findings = report("out.h5").text.partition("Brackets hold")[0]
    assert "the forecast has no interval" in findings and "is forecast to" not in findings
    row = csv_rows("compare", "out.h5", "ridge", "mean", "--csv")[-1]
    truth = 400 / (400 + np.expm1(1.44) * np.exp(1.44))
    assert row["winner"] == "A"
    assert float(row["difference_low"]) < truth < float(row["difference_high"])


def test_a_sweep_of_both_tasks_is_reported_ranked_and_imported_whole():
    run_sweep({"sources": ["linear n=10 sigma=0.5", "fixed4 n=4"], "sizes": [4, 11, 30, 90],
               "learners": ["mean", "majority", "ridge lambda=0", "knn neighbors=3"], "seeds": 6})
    lcsweep("report", "out.h5", "-o", "out.html")
    page = Path("out.html").read_text()
    for words in ("best mean test R²", "best mean test accuracy", "A is ridge."):
        assert words in page
    assert {(row["learner"].split()[0], row["sources"]) for row in
            csv_rows("rank", "out.h5", "--csv")} == {("ridge", "2"), ("knn", "2")}
    assert "axis_cut" in codes_of("plot", "out.h5", "-o", "a.svg")
    assert "axis_cut" not in codes_of("plot", "out.h5", "-o", "b.svg", "--where", "size>=30")
    Path("out.csv").write_text(lcsweep("export", "out.h5").stdout)
    lcsweep("import", "out.csv", "-o", "in.h5")
    before, after = (sorted(lcsweep("summary", h5).stdout.split()) for h5 in ("out.h5", "in.h5"))
    assert before == after


def test_ranks_and_jumps_do_not_depend_on_the_unit_of_the_target():
    rng = np.random.default_rng(0)
    curves = {(f"s{source}", learner): level * rng.uniform(1, 1.2, (3, len(SIZES)))
              for source in range(8) for learner, level in (("a", 0.2), ("b", 0.4), ("c", 0.41))}

    def found(unit):
        common = [import_errors(curves, unit), "--variable", "mse", "--csv"]
        return [numbers(csv_rows("rank", *common), "mean_rank"),
                numbers(csv_rows("compare", common[0], "b", "c", *common[1:], "--across-sources",
                                 "--by-size"), "p_value"),
                numbers(csv_rows("dips", *common), "jumps_total")]

    usual = found(1)
    assert usual[0].min() == 1 and usual[1].min() < 1 and usual[2].sum() > 0
    for unit in 2.0 ** -30, 2.0 ** 30:
        for ours, expected in zip(found(unit), usual):
            np.testing.assert_allclose(ours, expected)
