"""Result format 2 and model format 3, as first written. Never make the fixtures again."""
import csv
import shutil

import numpy as np
import pytest

from driver import ROOT, csv_rows, lcsweep, load

FIXTURES = ROOT / "tests" / "fixtures"


def test_shards_of_format_2_merge_and_continue():
    shutil.unpack_archive(FIXTURES / "result-format-2.tar.xz")
    half = load("shard0.hdf5")
    assert half.attrs["format_version"] == 2 and (half.status == 0).any()
    lcsweep("merge", "shard0.hdf5", "shard1.hdf5", "-o", "merged.h5")
    lcsweep("run", "sweep.yaml", "-o", "shard0.hdf5")
    merged, continued = load("merged.h5"), load("shard0.hdf5")
    assert list(merged.default_metric) == ["accuracy", "r2"]
    assert np.isfinite(merged.curve_median).all()
    for name in ("accuracy", "auc", "r2", "rmse", "weights", "seconds"):
        np.testing.assert_array_equal(continued[name].where(half.status == 1), half[name], name)
        if name != "seconds":
            np.testing.assert_allclose(continued[name], merged[name], atol=1e-7, err_msg=name)
    lcsweep("run", "sweep.yaml", "-o", "new.h5")
    for name in ("accuracy_influence", "r2_influence"):
        np.testing.assert_allclose(merged[name], load("new.h5")[name], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("model, data", [("scale", "classes"), ("select_pca", "classes"),
                                         ("normalize", "classes"), ("regression", "numbers")])
def test_models_of_format_3_predict_the_same(model, data):
    shutil.unpack_archive(FIXTURES / "model-format-3.tar.xz")
    with open(f"models/{model}.csv") as file:
        then = list(csv.DictReader(file))
    now = csv_rows("predict", f"models/{model}.json", f"{data}.csv", "--csv")
    assert len(now) == len(then) == 90
    for column in ("prediction", "score") if data == "classes" else ("prediction",):
        ours, theirs = ([row[column] for row in rows] for rows in (now, then))
        if ours != theirs:  # the last digits depend on the processor
            assert list(map(float, ours)) == pytest.approx(list(map(float, theirs)), abs=1e-9)
