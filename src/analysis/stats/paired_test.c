#include "analysis/stats/paired_test.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>

enum {
    MOST_EXACT_RANKS = 50 /* as in SciPy; the exact distribution takes their cube in time */
};

static double mean_over(const lcs_replicates *member, size_t column, const bool *seeds) {
    lcs_replicates plain = lcs_replicates_independent(member->layer[LCS_SEEDS]);
    return lcs_contrast_of(&(lcs_term){&plain, column, 1}, 1, seeds).value;
}

static size_t best_member(lcs_family side, size_t column, const bool *seeds, double sign) {
    size_t best = 0;
    double highest = -INFINITY;
    for (size_t m = 0; side.count > 1 && m < side.count; m++) {
        double score = sign * mean_over(&side.members[m], column, seeds);
        best = score > highest ? m : best;
        highest = fmax(highest, score);
    }
    return best;
}

/* Returns whether some seeds are set aside to choose. On a file they would share its luck. */
static bool deal_seeds(const lcs_family sides[2], size_t column, bool *choosing, bool *judging) {
    const lcs_value_matrix *seeds = &sides[0].members->layer[LCS_SEEDS];
    bool family = sides[0].count * sides[1].count > 1 && !sides[0].members->design.shares_rows;
    size_t dealt = 0;
    for (size_t row = 0; row < seeds->rows; row++) {
        bool present = !isnan(lcs_value_matrix_row(seeds, row)[column]);
        choosing[row] = present && family && dealt % 2 == 1;
        judging[row] = present && !choosing[row];
        dealt += present;
    }
    return family && dealt > 1;
}

static lcs_verdict judge(const lcs_family sides[2], size_t column, const bool *choosing,
                         const bool *judging, lcs_rules rules) {
    lcs_verdict verdict = {.winner = -1};
    lcs_term terms[2];
    for (int s = 0; s < 2; s++) {
        verdict.member[s] = best_member(sides[s], column, choosing, rules.higher_wins ? 1 : -1);
        terms[s] = (lcs_term){&sides[s].members[verdict.member[s]], column, s ? -1 : 1};
        verdict.mean[s] = mean_over(terms[s].of, column, judging);
    }
    /* Where the same luck chooses and judges, the verdict has to hold for any choice. */
    double choices = choosing == judging ? (double)(sides[0].count * sides[1].count) : 1;
    lcs_contrast lead = verdict.contrast = lcs_contrast_of(terms, 2, judging);
    verdict.difference = lcs_contrast_interval(lead, 1 - (1 - rules.level) / choices);
    verdict.p = 2 * choices * lcs_contrast_p_of_sign(lead);
    verdict.p = verdict.p > 1 ? 1 : verdict.p;
    return verdict;
}

lcs_status lcs_verdicts_decide(lcs_verdict *verdicts, size_t count, lcs_rules rules,
                               lcs_error *error) {
    lcs_pool pool = {0};
    double *p = LCS_NEW(&pool, double, 2 * count);
    LCS_TRY(lcs_pool_check(&pool, error));
    double *adjusted = p + count;
    for (size_t i = 0; i < count; i++)
        p[i] = verdicts[i].p;
    lcs_status status = lcs_holm(p, count, adjusted, error);
    for (size_t i = 0; status == LCS_OK && i < count; i++) {
        double difference = verdicts[i].difference.value;
        bool decided = adjusted[i] <= 1 - rules.level && fabs(difference) > rules.margin;
        verdicts[i].adjusted_p = adjusted[i];
        verdicts[i].winner = !decided ? -1 : (difference > 0) != rules.higher_wins;
    }
    lcs_pool_free(&pool);
    return status;
}

lcs_status lcs_paired_test(const lcs_family sides[2], lcs_rules rules, lcs_verdict *verdicts,
                           lcs_error *error) {
    const lcs_value_matrix *seeds = &sides[0].members->layer[LCS_SEEDS];
    lcs_pool pool = {0};
    bool *choosing = LCS_NEW(&pool, bool, 2 * seeds->rows);
    LCS_TRY(lcs_pool_check(&pool, error));
    bool *judging = choosing + seeds->rows;
    for (size_t c = 0; c < seeds->columns; c++) {
        bool apart = deal_seeds(sides, c, choosing, judging);
        verdicts[c] = judge(sides, c, apart ? choosing : judging, judging, rules);
    }
    lcs_pool_free(&pool);
    return lcs_verdicts_decide(verdicts, seeds->columns, rules, error);
}

/* The chance that coin flips pick ranks that sum to at most `sum`. Ties give half ranks, so all are
 * doubled. `chances` is zeroed, and has room for every sum. */
static double exact_tail(const size_t *ranks, size_t count, size_t sum, double *chances) {
    chances[0] = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t s = sum + 1; s-- > 0;)
            chances[s] = (chances[s] + (s >= ranks[i] ? chances[s - ranks[i]] : 0)) / 2;
    double tail = 0;
    for (size_t s = 0; s <= sum; s++)
        tail += chances[s];
    return tail;
}

/* A difference of 0 takes its rank and favours neither side. */
lcs_status lcs_signed_rank_test(const double *differences, size_t count, lcs_signed_ranks *test,
                                lcs_error *error) {
    lcs_pool pool = {0};
    double *sizes = LCS_NEW(&pool, double, count), squares = 0;
    size_t *order = LCS_NEW(&pool, size_t, count), *ranks = LCS_NEW(&pool, size_t, count);
    double *chances =
        LCS_NEW(&pool, double, count <= MOST_EXACT_RANKS ? count * (count + 1) + 1 : 0);
    if (pool.failed) {
        lcs_pool_free(&pool);
        return lcs_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(differences[i]);
    gsl_sort_index(order, sizes, 1, count);
    size_t signed_count = 0, sums[2] = {0, 0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (end == first || lcs_tied(sizes[order[end]], sizes[order[first]])))
            end++;
        for (size_t i = first; i < end && sizes[order[i]] > 0; i++) {
            size_t rank = ranks[signed_count++] = first + end + 1;
            sums[differences[order[i]] < 0] += rank;
            squares += (double)rank * (double)rank;
        }
    }
    size_t smaller = LCS_MIN(sums[0], sums[1]);
    double tail =
        count <= MOST_EXACT_RANKS
            ? exact_tail(ranks, signed_count, smaller, chances)
            : gsl_cdf_ugaussian_Q(fabs((double)sums[0] - (double)sums[1]) / sqrt(squares));
    *test = (lcs_signed_ranks){(double)sums[0] / 2, (double)sums[1] / 2, fmin(1, 2 * tail)};
    lcs_pool_free(&pool);
    return LCS_OK;
}
