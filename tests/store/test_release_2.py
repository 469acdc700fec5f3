"""What the second release stored. Its own program wrote the fixtures: never make them again."""
import csv
import lzma
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest

from driver import ROOT, csv_rows, lcsweep, load

FIXTURE = ROOT / "tests" / "fixtures" / "release-2"
METRICS = ["accuracy", "auc", "balanced_accuracy", "f1", "log_loss", "brier", "average_precision"]
MODELS = ["linear", "kernel", "one_vs_rest", "one_vs_rest_kernel", "logit", "binary_logit",
          "neighbors", "lda", "qda", "naive_bayes", "bernoulli", "nearest_mean", "majority"]


@pytest.fixture(autouse=True)
def unpacked(in_scratch_folder):
    shutil.copytree(FIXTURE, ".", dirs_exist_ok=True)
    for packed in Path().glob("*.xz"):
        Path(packed.stem.replace(".hdf5", ".h5")).write_bytes(lzma.open(packed).read())


def assert_holds(whole, part):
    """Every finished cell of `part` is in `whole`, to the bit."""
    assert (whole.status == 1).all() and (part.status == 0).any() and (part.status == 1).any()
    for name in [*METRICS, "seconds", "chosen_neighbors", "accuracy_by_part"]:
        np.testing.assert_array_equal(whole[name].where(part.status == 1), part[name], name)


def test_its_shards_merge_and_its_numbers_come_again():
    lcsweep("merge", "shard0.h5", "shard1.h5", "-o", "old.h5")
    lcsweep("run", "sweep.yaml", "-o", "new.h5")
    old, new = load("old.h5"), load("new.h5")
    for shard in ("shard0.h5", "shard1.h5"):
        assert_holds(old, load(shard))
    # Some of the SVM's true weights are 0, so rounding alone orders rows that differ only there.
    ranked = new.learner_kind != "svm"
    for name in [*METRICS, "chosen_neighbors"]:
        compared = ranked if name in ("auc", "average_precision") else True
        np.testing.assert_allclose(new[name].where(compared), old[name].where(compared), atol=2e-3,
                                   err_msg=name)
    np.testing.assert_allclose(new.objective, old.objective, rtol=1e-6)
    np.testing.assert_array_equal(new.objective[:, 0], old.objective[:, 0])


def test_its_half_finished_file_opens_and_continues():
    before = load("half.h5")
    rows = csv_rows("export", "half.h5")
    assert sum(row["status"] == "1" for row in rows) == (before.status == 1).sum()
    for command in (["summary"], ["dips"], ["compare", "svm", "logistic"]):
        assert csv_rows(command[0], "half.h5", *command[1:], "--csv")
    lcsweep("run", "sweep.yaml", "-o", "half.h5")
    assert_holds(load("half.h5"), before)


def test_its_shard_merges_with_a_new_one():
    lcsweep("run", "sweep.yaml", "-o", "new.h5")
    lcsweep("merge", "shard1.h5", "new.h5", "-o", "mixed.h5")
    assert_holds(load("mixed.h5"), load("shard1.h5"))


def half_widths(path, variable):
    return np.array([float(row["mean_high"]) - float(row["mean"]) for row in csv_rows(
        "summary", path, "--by-size", "--variable", variable, "--csv")])


def test_class_counts_that_it_cut_short_give_no_narrower_interval():
    assert "40 classes; majority" in lcsweep("summary", "many.h5").stdout
    cautious = half_widths("many.h5", "balanced_accuracy")
    lcsweep("run", "many.yaml", "-o", "many.h5")
    assert list(load("many.h5").class_rows[0]) == [19] * 4 + [9] * 36
    assert (half_widths("many.h5", "balanced_accuracy") <= cautious).all()
    assert (cautious > 0.15).all()


def test_its_files_are_analysed_as_new_ones_are():
    lcsweep("merge", "shard0.h5", "shard1.h5", "-o", "merged.h5")
    shutil.copy("merged.h5", "continued.h5")
    lcsweep("run", "sweep.yaml", "-o", "continued.h5")
    old, new = load("merged.h5"), load("continued.h5")
    for name in ("class_name", "class_rows", "class_counts", "fits_bias", "normalizes_rows"):
        np.testing.assert_array_equal(old[name], new[name], name)
    for name in [*METRICS, "seconds", "chosen_neighbors"]:
        assert {**old[name].attrs, "why_blank": ""} == {**new[name].attrs, "why_blank": ""}
    expected = lcsweep("compare", "continued.h5", "svm", "logistic", "--variable", "auc", "--csv")
    assert "bias (none against free)" in expected.stderr
    assert "bias (none against free)" in lcsweep("compare", "imported.h5", "svm", "logistic").stderr
    for variable in ("accuracy", "log_loss"):
        assert (csv_rows("summary", "imported.h5", "--variable", variable, "--csv")
                == csv_rows("summary", "continued.h5", "--variable", variable, "--csv"))


@pytest.mark.parametrize("model", MODELS)
def test_its_models_predict_the_same(model):
    with tarfile.open("models.tar") as archive:
        Path("model.json").write_bytes(archive.extractfile(f"models/{model}.json").read())
        then = list(csv.DictReader(
            archive.extractfile(f"models/{model}.csv").read().decode().splitlines()))
    now = csv_rows("predict", "model.json", "test.csv", "--csv")
    assert len(now) == len(then) == 102
    for column in then[0]:
        ours, theirs = ([row[column] for row in rows] for rows in (now, then))
        if ours != theirs:  # the last digits depend on the processor
            assert list(map(float, ours)) == pytest.approx(list(map(float, theirs)), abs=1e-9)


@pytest.mark.parametrize("name, cause", [
    ("cases", "has 4 classes, but had 2"), ("accents", "has 3 classes, but had 4"),
    ("hashes", "has 30 training rows (or groups), but had 27"),
    ("levels", "has 4 features, but had 5"),
    ("spellings", "has 15 training rows (or groups), but had 18"),
    ("thousands", "has 1 column(s) read as thousands, but had 0")])
def test_cells_of_a_file_that_it_read_otherwise_are_not_mixed_with_new_ones(name, cause):
    shutil.unpack_archive(f"{name}.tar" if name in ("thousands", "spellings") else "readings.tar")
    old = Path(f"{name}.hdf5")
    before = old.read_bytes()
    assert cause in lcsweep("run", f"{name}.yaml", "-o", old, "--set", "seeds=3", status=2).stderr
    lcsweep("run", f"{name}.yaml", "-o", "new.h5")
    for inputs in ([old, "new.h5"], ["new.h5", old]):
        assert cause in lcsweep("merge", *inputs, "-o", "both.h5", status=2).stderr
    assert cause in lcsweep("merge", "new.h5", "-o", old, status=2).stderr
    assert old.read_bytes() == before and csv_rows("summary", old, "--csv")


def test_thousands_that_another_column_proves_were_read_alike_and_continue():
    shutil.unpack_archive("thousands.tar")
    for output in "proved.hdf5", "new.h5":
        lcsweep("run", "proved.yaml", "-o", output, "--set", "seeds=3")
    np.testing.assert_array_equal(load("proved.hdf5").accuracy, load("new.h5").accuracy)


@pytest.mark.parametrize("name, features", [("gaps", 6), ("wider", 2)])
def test_a_file_that_it_read_alike_continues(name, features):
    """In `wider`, only the test file has feature 9."""
    shutil.unpack_archive("readings.tar")
    old = load(f"{name}.hdf5")
    lcsweep("run", f"{name}.yaml", "-o", f"{name}.hdf5", "--set", "seeds=3")
    lcsweep("run", f"{name}.yaml", "-o", "new.h5", "--set", "seeds=3")
    continued, new = load(f"{name}.hdf5"), load("new.h5")
    assert continued.sizes["feature"] == features and list(continued.task) == ["classification"]
    np.testing.assert_array_equal(continued.seconds[:, :, :2], old.seconds)
    np.testing.assert_allclose(continued.weights, new.weights, atol=1e-9)
