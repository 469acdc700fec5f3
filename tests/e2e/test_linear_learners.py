"""The linear learners against the golden cases, closed forms and scikit-learn."""
import json

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC

from driver import GOLDEN, INPUTS, data_file, lcsweep

CASES = sorted(path.stem for path in GOLDEN.glob("*.json"))
BIASES = {"unregularized": "free", "regularized_feature_1": "penalized", "none": "none"}


@pytest.fixture(params=["portable", "avx2", "avx512"])
def path(request):
    env = {"LCSWEEP_SIMD": request.param}
    probe = lcsweep("train", INPUTS / "base.svm", "--learner", "sgd", env=env, status=None)
    if "this CPU lacks" in probe.stderr:
        pytest.skip(f"this CPU lacks {request.param}")
    return env


def train(data, learner, **options):
    model = json.loads(lcsweep("train", data, "--learner", learner, **options).stdout)
    return {**model, "w": np.array(model["w"], dtype=float)}


def train_on(x, y, learner):
    dump_svmlight_file(x, y, "rows.svm", zero_based=False)
    return train("rows.svm", learner)


def golden(case):
    return GOLDEN / f"{case}.txt", json.loads((GOLDEN / f"{case}.json").read_text())


def hinge_objective(x, y, w, b, strength, bias):
    norm = w @ w + (b * b if bias == "penalized" else 0)
    return norm / 2 + strength * np.maximum(0, 1 - y * (x @ w + b)).mean()


def noisy_rows(seed, count, features):
    random = np.random.default_rng(seed)
    x = random.standard_normal((count, features))
    return x, np.sign(x[:, 0] + x[:, 1] + 0.5 + random.standard_normal(count))


def assert_certified(model, tolerance=1e-6):
    assert model["converged"] and 0 <= model["gap"] <= tolerance


def test_all_golden_cases_are_there():
    cases = [golden(case)[1] for case in CASES]
    assert sum(len(case["sgd"]) for case in cases) == 96
    assert sum(len(case["svm_exact"]) for case in cases) == 90


@pytest.mark.parametrize("case", CASES)
def test_sgd_equals_the_golden_runs(case, path):
    data, expected = golden(case)
    for run in expected["sgd"]:
        label = (f"{run['algorithm']} loss={run['loss']} lambda={run['lambda']} "
                 f"epochs={run['epochs']} normalize={str(run['normalize']).lower()}")
        model = train(data, label, env=path)
        wanted = np.append(run["w"], run["b"])
        distance = np.linalg.norm(np.append(model["w"], model["b"]) - wanted)
        assert model["eta0"] == run["eta0"], label
        assert distance <= 2e-5 * np.linalg.norm(wanted), label


@pytest.mark.parametrize("case", CASES)
def test_svm_reaches_the_golden_optima(case, path):
    data, expected = golden(case)
    x, y = load_svmlight_file(str(data))
    for optimum in expected["svm_exact"]:
        strength, bias = optimum["C"], BIASES[optimum["bias"]]
        model = train(data, f"svm C={strength} bias={bias}", env=path)
        assert_certified(model)
        objective = hinge_objective(x, y, model["w"], model["b"], strength, bias)
        assert objective == pytest.approx(optimum["objective"], rel=1e-6)
        assert model["objective"] * strength == pytest.approx(objective, rel=1e-9)
        assert objective * (1 - model["gap"]) <= optimum["objective"] * (1 + 1e-10)
        if bias == "free":
            assert model["b"] == pytest.approx(np.mean(optimum["b_optimal_interval"]), abs=1e-5)


@pytest.mark.parametrize("case", CASES)
def test_cutting_plane_nears_the_golden_optima(case):
    data, expected = golden(case)
    for optimum in expected["svm_exact"]:
        bias, least = BIASES[optimum["bias"]], optimum["objective"] / optimum["C"]
        for epsilon in [] if bias == "free" else [0.01, 1e-6 * least]:
            model = train(data, f"cutting-plane C={optimum['C']} bias={bias} epsilon={epsilon}")
            assert model["converged"]
            assert -1e-10 * least <= model["objective"] - least <= epsilon
            assert model["objective"] * (1 - model["gap"]) <= least * (1 + 1e-10)


def test_sigmoid_loss_follows_its_definition():
    x, y = noisy_rows(0, 60, 5)
    model = train_on(x, y, "sgd loss=sigmoid lipschitz=2 eta0=0.05 lambda=0.01 epochs=2")
    w, b = np.zeros(5), 0
    for t in range(120):
        rate, i = 0.05 / (1 + 0.0005 * t), t % 60
        loss = 1 / (1 + np.exp(8 * y[i] * (x[i] @ w + b)))
        move = rate * y[i] * 8 * loss * (1 - loss)
        w, b = (1 - 0.01 * rate) * w + move * x[i], b + move / 100
    assert np.append(model["w"], model["b"]) == pytest.approx(np.append(w, b), rel=1e-12)
    losses = 1 / (1 + np.exp(8 * y * (x @ w + b)))
    assert model["objective"] == pytest.approx(0.005 * w @ w + losses.mean(), rel=1e-12)


@pytest.mark.parametrize("shape", [(200, 8), (30, 90)])
@pytest.mark.parametrize("bias", ["free", "penalized", "none"])
def test_log_loss_equals_logistic_regression(shape, bias):
    x, y = noisy_rows(1, *shape)
    model = train_on(x, y, f"svm loss=log cost=3 bias={bias} tolerance=1e-12")
    assert_certified(model, 1e-12)
    extended = np.column_stack([x, np.full(len(y), bias == "penalized")])
    peer = LogisticRegression(C=3, fit_intercept=bias == "free", tol=1e-12, max_iter=1000)
    peer.fit(extended, y)
    assert model["w"] == pytest.approx(peer.coef_[0, :-1], abs=1e-5)
    assert model["b"] == pytest.approx(peer.coef_[0, -1] + peer.intercept_[0], abs=1e-5)


@pytest.mark.parametrize("shape", [(200, 8), (30, 90)])
@pytest.mark.parametrize("bias", ["free", "none"])
def test_ridge_equals_its_peer(shape, bias):
    x, y = noisy_rows(2, *shape)
    model = train_on(x, y, f"ridge lambda=0.1 bias={bias}")
    assert_certified(model, 1e-9)
    peer = Ridge(alpha=0.1 * len(y), fit_intercept=bias == "free", solver="svd").fit(x, y)
    assert model["w"] == pytest.approx(peer.coef_, abs=1e-10)
    assert model["b"] == pytest.approx(peer.intercept_, abs=1e-10)
    wanted = 0.05 * peer.coef_ @ peer.coef_ + ((peer.predict(x) - y) ** 2).mean() / 2
    assert model["objective"] == pytest.approx(wanted, rel=1e-10)


@pytest.mark.parametrize("shape", [(200, 8), (30, 30), (30, 90)])
@pytest.mark.parametrize("bias", ["free", "none"])
def test_ridge_at_zero_is_the_minimum_norm_fit(shape, bias):
    x, y = noisy_rows(3, *shape)
    x[:, 3], x[5] = x[:, 2], x[4]
    model = train_on(x, y, f"ridge lambda=0 bias={bias}")
    centre, mean = (x.mean(0), y.mean()) if bias == "free" else (0 * x[0], 0)
    w = np.linalg.pinv(x - centre, rcond=1e-12) @ (y - mean)
    assert model["converged"]
    assert np.append(model["w"], model["b"]) == pytest.approx([*w, mean - centre @ w], abs=1e-8)


def test_ridge_at_zero_on_wide_sparse_rows():
    random = np.random.default_rng(4)
    entries = (np.repeat(np.arange(1000), 30), random.integers(50000, size=30000))
    x = scipy.sparse.csr_matrix((random.random(30000), entries))
    y = random.choice([-1, 1], 1000, p=[0.3, 0.7])
    model = train_on(x, y, "ridge lambda=0")
    ones = np.ones((1000, 1))
    *shares, b = np.linalg.solve(np.block([[(x @ x.T).toarray(), ones], [ones.T, 0]]), [*y, 0])
    assert model["converged"] and model["b"] == pytest.approx(b, abs=1e-9)
    assert np.abs(model["w"] - x.T @ np.array(shares)).max() < 1e-9


def test_near_contradiction_is_solved():
    model = train(INPUTS / "near_contradiction.svm", "svm cost=1e7 bias=none")
    assert_certified(model)
    assert model["w"] == pytest.approx([2001, -2000], rel=1e-6)
    assert model["objective"] * 4e7 == pytest.approx(4002000.5, rel=1e-6)


@pytest.mark.parametrize("bias", ["free", "penalized", "none"])
@pytest.mark.parametrize("loss", ["hinge", "log"])
def test_unscaled_columns_and_contradictory_rows(loss, bias):
    x, y = noisy_rows(5, 300, 6)
    x[:, 0], x[:, 5] = 1e6 + 1e5 * x[:, 0], 1e6 + x[:, 5]
    x, y = np.vstack([x, x[:50]]), np.append(y, -y[:50])
    for strength in [1, 1e5, 1e8]:
        assert_certified(train_on(x, y, f"svm C={strength} loss={loss} bias={bias}"))


@pytest.mark.parametrize("learner", ["svm", "svm loss=log", "ridge"])
def test_an_unscaled_column_beside_more_features_than_a_factor_takes(learner):
    random = np.random.default_rng(6)
    entries = (np.repeat(np.arange(200), 60), random.integers(90000, size=12000))
    words = scipy.sparse.csr_matrix((random.random(12000) / 4, entries))
    x = scipy.sparse.hstack([random.normal(1e6, 1e5, (200, 1)), words]).tocsr()
    assert_certified(train_on(x, random.choice([-1, 1], 200), f"{learner} C=1e5"))


@pytest.mark.parametrize("learner", ["sgd", "asgd", "svm C=1", "svm C=1 loss=log", "ridge lambda=0",
                                     "ridge lambda=1", "cutting-plane C=1"])
def test_overflow_is_an_error(learner):
    done = lcsweep("train", INPUTS / "overflow.svm", "--learner", learner, status=None)
    assert done.returncode != 0 and not done.stdout
    assert "overflow" in done.stderr and "normalize=true" in done.stderr


def test_a_tolerance_out_of_reach_is_reported():
    model = train(GOLDEN / "random8_n20_m300.txt", "svm C=1e30")
    assert not model["converged"] and model["status"] == 2 and model["gap"] > 1e-6


@pytest.mark.parametrize("name", ["a1a", "w1a", "splice"])
def test_svm_is_no_worse_than_libsvm_on_real_data(name):
    x, y = load_svmlight_file(str(data_file(name)))
    model = train(data_file(name), "svm cost=0.1")
    peer = SVC(C=0.1, kernel="linear", tol=1e-5).fit(x.toarray(), y)
    peers = hinge_objective(x, y, peer.coef_[0], peer.intercept_[0], 0.1 * len(y), "free")
    ours = hinge_objective(x, y, model["w"], model["b"], 0.1 * len(y), "free")
    assert peers * (1 - 1e-4) <= ours <= peers * (1 + 1e-6)


@pytest.mark.parametrize("name", ["a1a", "w1a", "splice", "rcv1_ccat"])
@pytest.mark.parametrize("keys", ["bias=free", "bias=penalized", "bias=none", "loss=log"])
def test_svm_converges_on_real_data(name, keys):
    for strength in [1, 1e5, 1e7]:
        assert_certified(train(data_file(name), f"svm C={strength} {keys}"))
