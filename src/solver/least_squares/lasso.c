/* Coordinate descent (Friedman, Hastie and Tibshirani, 2010) finds which weights are not zero, and
 * Newton steps on those solve for them, however alike their columns are. The factor for these steps
 * follows the weights along the path. What a Gram matrix has too few digits to prove, and any
 * problem too wide for one, is solved on the columns. */
#include "solver/least_squares/lasso.h"

#include <string.h>

#include "linalg/cholesky.h"
#include "model/linear.h"
#include "solver/least_squares/quadratic.h"
#include "solver/r2.h"

enum {
    LARGEST_ORDER = 4096, /* of the Gram matrix, and of the factor */
    SWEEPS = 8,           /* between two looks at all the features */
    MOST_ROUNDS = 20000,
    PATIENCE = 8 /* rounds without progress, after which rounding is to blame */
};

/* Added to the factor's diagonal, as a share. Where columns depend on each other, a step then runs
 * along that dependence until a weight is zero. */
static const double damping = 1e-12;

typedef struct {
    lcs_exact exact;
    lcs_quadratic q;
    lcs_penalty penalty;
    double *w, primal, gap; /* the gap is absolute */
    uint32_t *working;      /* the weights that are not zero, or should not be */
    size_t working_count, sweeps;
    lcs_factor factor;
    uint32_t *members; /* of the factor, in its order */
    bool *is_member;
    double *slopes, *step; /* of the members */
    double credit;         /* the work of the sweeps since the last Newton step */
} lasso;

static bool uses_gram(const lcs_shape *shape) {
    double features = (double)shape->features;
    return features <= LARGEST_ORDER &&
           features * features <= 4096 + 2 * (double)shape->rows * shape->values_per_row;
}

static double penalty_of(lcs_penalty penalty, double w) {
    return penalty.l1 * fabs(w) + 0.5 * penalty.lambda * w * w;
}

/* The dual point is the residuals: shrunk until no slope passes l1 or, if lambda allows and that is
 * better, as they are. The gap is then a sum of terms that are each at least 0. */
static void judge(lasso *run) {
    lcs_quadratic *q = &run->q;
    lcs_penalty penalty = run->penalty;
    lcs_quadratic_reset(q, run->w);
    double paid = 0, gained = 0, steepest = 0, excess = 0;
    run->working_count = 0;
    for (uint32_t j = 0; j < q->features; j++) {
        double slope = lcs_quadratic_slope(q, j), doubt = q->slope_error * q->term[j].length;
        double most = fabs(slope) + doubt, over = most > penalty.l1 ? most - penalty.l1 : 0;
        paid += penalty_of(penalty, run->w[j]);
        gained += slope * run->w[j] - doubt * fabs(run->w[j]);
        steepest = LCS_MAX(steepest, most);
        excess += over * over;
        if (q->term[j].curvature > 0 && (run->w[j] != 0 || over > 0))
            run->working[run->working_count++] = j;
    }
    double share = steepest > penalty.l1 ? penalty.l1 / steepest : 1;
    double gap = (1 - share) * (1 - share) * q->value + paid - share * gained;
    if (penalty.lambda > 0)
        gap = fmin(gap, paid - gained + 0.5 * excess / penalty.lambda);
    run->primal = q->value + paid;
    run->gap = fmax(gap, 0) + q->value_error;
}

/* Returns how many weights are not zero and yet not in the factor, or the reverse. */
static size_t sweep(lasso *run, size_t *nonzero) {
    size_t changes = 0;
    *nonzero = 0;
    for (size_t k = 0; k < run->working_count; k++) {
        size_t j = run->working[k];
        const lcs_quadratic_term *term = &run->q.term[j];
        double pull = lcs_quadratic_slope(&run->q, j) + term->curvature * run->w[j];
        double over = fabs(pull) - run->penalty.l1;
        double best = over > 0 ? copysign(over, pull) / (term->curvature + run->penalty.lambda) : 0;
        if (best != run->w[j])
            lcs_quadratic_move(&run->q, j, best - run->w[j]);
        run->w[j] = best;
        run->credit += 50 + (double)term->column.length * (term->column.rows ? 8 : 2);
        *nonzero += best != 0;
        changes += (best != 0) != run->is_member[j];
    }
    run->sweeps++;
    return changes;
}

static void leave_factor(lasso *run, size_t place) {
    run->is_member[run->members[place]] = false;
    lcs_factor_remove(&run->factor, place);
    size_t later = run->factor.count - place;
    memmove(run->members + place, run->members + place + 1, later * sizeof *run->members);
    memmove(run->slopes + place, run->slopes + place + 1, later * sizeof *run->slopes);
}

static void clear_factor(lasso *run) {
    memset(run->is_member, 0, run->exact.rows.features * sizeof *run->is_member);
    run->factor.count = 0;
}

static lcs_status update_factor(lasso *run, lcs_error *error) {
    for (size_t place = run->factor.count; place-- > 0;)
        if (run->w[run->members[place]] == 0)
            leave_factor(run, place);
    for (size_t k = 0; k < run->working_count; k++) {
        uint32_t j = run->working[k];
        if (run->w[j] == 0 || run->is_member[j])
            continue;
        LCS_TRY(lcs_control_check(run->exact.control, error));
        lcs_quadratic_couplings(&run->q, j, run->members, run->factor.count, run->step);
        const lcs_quadratic_term *term = &run->q.term[j];
        double square = term->curvature + run->penalty.lambda +
                        damping * (term->curvature + term->mean * term->mean);
        run->members[run->factor.count] = j;
        run->is_member[j] = lcs_factor_add(&run->factor, run->step, square, 0);
    }
    return LCS_OK;
}

/* Goes toward the minimum at the present signs. A weight that reaches zero on the way stays there.
 */
static lcs_status newton(lasso *run, lcs_error *error) {
    LCS_TRY(update_factor(run, error));
    double *w = run->w;
    for (size_t k = 0; k < run->factor.count; k++) {
        size_t j = run->members[k];
        run->slopes[k] = lcs_quadratic_slope(&run->q, j) - copysign(run->penalty.l1, w[j]) -
                         run->penalty.lambda * w[j];
    }
    while (run->factor.count > 0) {
        LCS_TRY(lcs_control_check(run->exact.control, error));
        size_t count = run->factor.count, first = count;
        memcpy(run->step, run->slopes, count * sizeof *run->step);
        lcs_factor_solve(&run->factor, run->step);
        double length = 1;
        for (size_t k = 0; k < count; k++) {
            double own = w[run->members[k]];
            if (own * (own + length * run->step[k]) <= 0 && run->step[k] != 0) {
                length = -own / run->step[k];
                first = k;
            }
        }
        for (size_t k = 0; k < count; k++) {
            w[run->members[k]] = k == first ? 0 : w[run->members[k]] + length * run->step[k];
            run->slopes[k] *= 1 - length;
        }
        if (first == count)
            break;
        leave_factor(run, first);
    }
    return LCS_OK;
}

/* A Newton step is taken once the sweeps have cost as much as it will. */
static lcs_status improve(lasso *run, lcs_error *error) {
    for (size_t k = 0; k < SWEEPS; k++) {
        LCS_TRY(lcs_control_check(run->exact.control, error));
        size_t nonzero, changes = sweep(run, &nonzero);
        double order = (double)nonzero;
        if (nonzero < run->factor.capacity &&
            run->credit >= 0.25 * (double)(changes + 4) * order * order) {
            run->credit = 0;
            return newton(run, error);
        }
    }
    return LCS_OK;
}

static lcs_status solve(lasso *run, lcs_penalty penalty, double tolerance, lcs_error *error) {
    if (penalty.lambda != run->penalty.lambda)
        clear_factor(run);
    run->penalty = penalty;
    double primal = INFINITY, gap = INFINITY;
    judge(run);
    for (size_t round = 0, idle = 0;
         round < MOST_ROUNDS && idle < PATIENCE && run->gap > tolerance * run->primal; round++) {
        LCS_TRY(improve(run, error));
        judge(run);
        idle = run->primal < primal || run->gap < 0.9 * gap ? 0 : idle + 1;
        primal = fmin(primal, run->primal);
        gap = fmin(gap, run->gap);
    }
    return LCS_OK;
}

/* A long way down is made in stages, as a leap would wake far more weights than will stay. */
static lcs_status descend(lasso *run, lcs_penalty goal, double tolerance, lcs_error *error) {
    double l1 = 0;
    for (size_t j = 0; j < run->q.features; j++)
        l1 = fmax(l1, fabs(lcs_quadratic_slope(&run->q, j)));
    for (int stage = 0; stage < 24 && goal.l1 > 0 && (l1 *= 0.4) > goal.l1; stage++)
        LCS_TRY(solve(run, (lcs_penalty){l1, goal.lambda}, 0.01, error));
    LCS_TRY(solve(run, goal, tolerance, error));
    if (!run->q.is_gram || run->gap <= tolerance * run->primal)
        return LCS_OK;
    clear_factor(run);
    LCS_TRY(lcs_quadratic_of_columns(&run->exact, &run->q, error));
    for (size_t j = 0; j < run->q.features; j++)
        run->w[j] = run->q.term[j].curvature > 0 ? run->w[j] : 0;
    return solve(run, goal, tolerance, error);
}

/* The objective is that of the model as it is returned, whose intercept has been rounded. */
static lcs_status report(lasso *run, const lcs_problem *problem, double total_squares, lcs_fit *fit,
                         lcs_error *error) {
    const lcs_exact *exact = &run->exact;
    size_t features = problem->rows.features;
    double *w = LCS_NEW(problem->results, double, features);
    LCS_TRY(lcs_pool_check(problem->results, error));
    double dual = run->primal - run->gap, stands_for = run->q.intercept;
    double uncentered = lcs_uncenter(exact->centers, exact->rows.features, run->w, &stands_for);
    double b = uncentered + exact->target_center;
    if (exact->centers)
        judge(run);
    double miss = (stands_for - run->q.intercept) + ((b - exact->target_center) - uncentered);
    lcs_exact_export(exact, run->w, w);
    fit->objective = run->primal + 0.5 * miss * miss;
    fit->gap = fit->objective > 0 ? fmax(0, 1 - dual / fit->objective) : 0;
    fit->weight_norm = sqrt(lcs_dot(w, w, features));
    fit->train_score = 1 - (2 * run->q.value + miss * miss) * run->q.rows / total_squares;
    fit->iterations = run->sweeps;
    return lcs_linear_model(features, 0, w, &b, problem->results, &fit->model, error);
}

/* Of the penalties whose fits have no model yet. */
static size_t strongest_left(lcs_lasso_path path, const lcs_fit *fits) {
    const lcs_penalty *best = NULL;
    for (const lcs_penalty *p = path.penalties; p < path.penalties + path.count; p++)
        if (!fits[p - path.penalties].model.type &&
            (!best || (p->lambda == best->lambda ? p->l1 > best->l1 : p->lambda > best->lambda)))
            best = p;
    return (size_t)(best - path.penalties);
}

static lcs_status fit_path(const lcs_problem *problem, lcs_lasso_path path, lcs_slot *slot,
                           lcs_pool *pool, lcs_fit *fits, lcs_error *error) {
    lasso run = {0};
    LCS_TRY(lcs_exact_start(problem, (lcs_objective){{&lcs_squared_loss, 0}, 1, path.bias}, pool,
                            &run.exact, error));
    size_t features = run.exact.rows.features, order = LCS_MIN(features, LARGEST_ORDER) + 1;
    run.w = LCS_NEW(pool, double, features);
    run.working = LCS_NEW(pool, uint32_t, features);
    run.is_member = LCS_NEW(pool, bool, features);
    run.factor = lcs_factor_new(order, pool);
    run.members = LCS_NEW(pool, uint32_t, order);
    run.slopes = LCS_NEW(pool, double, order);
    run.step = LCS_NEW(pool, double, order);
    LCS_TRY(uses_gram(&run.exact.shape)
                ? lcs_quadratic_of_gram(&run.exact, problem, slot, &run.q, error)
                : lcs_quadratic_of_columns(&run.exact, &run.q, error));
    lcs_quadratic_reset(&run.q, run.w);
    double total_squares = lcs_total_squares(problem->rows);
    for (size_t done = 0; done < path.count; done++) {
        size_t k = strongest_left(path, fits);
        LCS_TRY(descend(&run, path.penalties[k], path.tolerance, error));
        LCS_TRY(report(&run, problem, total_squares, &fits[k], error));
        fits[k].converged = fits[k].gap <= path.tolerance;
    }
    return LCS_OK;
}

lcs_status lcs_lasso_fit(const lcs_problem *problem, lcs_lasso_path path, lcs_fit *fits,
                         lcs_error *error) {
    lcs_pool pool = {0};
    lcs_slot own = {0};
    lcs_status status = fit_path(problem, path, problem->warm_start ? problem->warm_start : &own,
                                 &pool, fits, error);
    lcs_slot_clear(&own);
    lcs_pool_free(&pool);
    return status;
}

double lcs_lasso_cost(size_t count, const lcs_shape *shape) {
    double features = (double)shape->features, pass = lcs_pass_seconds(shape);
    if (!uses_gram(shape))
        return (double)(count + 5) * 50 * pass;
    return 2 * pass +
           lcs_by_features_seconds(shape, (shape->warm ? 0.3 : 1) * (double)shape->rows) +
           (double)(count + 5) * (1e-6 + 3e-9 * features * features);
}

/* The columns may take four times the room of their values. */
double lcs_lasso_memory(const lcs_shape *shape) {
    double features = (double)shape->features, order = fmin(features, LARGEST_ORDER) + 1;
    double columns = (double)shape->rows * (4 + fmin(features, 4 * shape->values_per_row));
    return lcs_problem_bytes(shape) +
           sizeof(double) * (order * (2 * order + LCS_BLOCK_ROWS) + columns + 30 * features);
}
