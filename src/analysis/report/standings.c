#include "analysis/report/standings.h"

#include "analysis/report/compare.h"

/* Of the error rate for a pair of learners, what goes to "ahead from m rows on". The rest is for
 * wins at any other sizes. */
static const double SHARE_OF_LAST_SIZES = 0.75;

static double level_for_each(double level, double claims) {
    return 1 - (1 - level) / fmax(1, claims);
}

/* By how much it is better than `base`. */
static lcs_estimate improvement(const lcs_query *query, lcs_estimate own, double base) {
    return query->quantity.higher_is_better
               ? (lcs_estimate){own.value - base, own.low - base, own.high - base}
               : (lcs_estimate){base - own.value, base - own.high, base - own.low};
}

lcs_status lcs_standings_create(lcs_query *query, lcs_standings *standings, lcs_error *error) {
    size_t learners = query->picked.learners.count, sizes = query->picked.sizes.count;
    *standings =
        (lcs_standings){.metric = query->catalog->variables[query->quantity.variable].legend.title,
                        .rivals = LCS_NEW(query->pool, lcs_rival, learners),
                        .shapes = LCS_NEW(query->pool, lcs_curve_shapes, learners),
                        .means = {learners, sizes, LCS_NEW(query->pool, double, learners *sizes)}};
    LCS_TRY(lcs_curve_forecast_create(query, &standings->curve, error));
    return lcs_comparison_create(query, 2, &standings->comparison, error);
}

static lcs_status read_curves(lcs_query *query, size_t source, lcs_standings *s, lcs_error *error) {
    lcs_curve_set *set = s->comparison.sets;
    for (size_t l = 0; l < s->means.rows; l++) {
        lcs_place pair = {.source = source, .learner = query->picked.learners.index[l]};
        LCS_TRY(lcs_curve_set_read(query, pair, set, error));
        lcs_curve_set_by_seed(query, set);
        double *means = lcs_value_matrix_row(&s->means, l);
        for (size_t k = 0; k < s->means.columns; k++)
            means[k] = lcs_contrast_level(&set->curves, k).value;
        if (!lcs_has_number(means, s->means.columns, 1))
            continue;
        LCS_TRY(lcs_shapes_find(query, set, &s->shapes[s->curve_count], error));
        s->dips += s->shapes[s->curve_count++].has[LCS_SHAPE_DIP] == LCS_FOUND;
    }
    return LCS_OK;
}

/* Returns the size's column, and counts the learners that have it. */
static size_t choose_leader(const lcs_query *query, lcs_standings *s, size_t *runners) {
    double sign = lcs_quantity_sign(&query->quantity);
    size_t chosen = 0;
    *runners = 0;
    for (size_t k = 0; k < s->means.columns; k++) {
        size_t count = 0, leader = 0;
        double best = NAN;
        for (size_t l = 0; l < s->means.rows; l++) {
            double score = sign * lcs_value_matrix_row(&s->means, l)[k];
            if (isnan(score))
                continue;
            leader = score <= best ? leader : l;
            best = fmax(best, score);
            count++;
        }
        if (count > 0 && (2 * count > s->curve_count || count >= *runners)) {
            s->leader = query->picked.learners.index[leader];
            *runners = count;
            chosen = k;
        }
    }
    return chosen;
}

static lcs_status judge_rival(lcs_query *query, size_t source, size_t column, lcs_standings *s,
                              lcs_rival *rival, lcs_error *error) {
    lcs_comparison *comparison = &s->comparison;
    const lcs_contender sides[] = {{{1, &s->leader}, NULL}, {{1, &rival->learner}, NULL}};
    LCS_TRY(lcs_comparison_read(comparison, source, sides, error));
    LCS_TRY(lcs_comparison_judge(comparison, false, error));
    if (comparison->verdict_count == 0)
        return LCS_OK;
    rival->lead = improvement(query, comparison->verdicts[column].difference, 0);
    rival->tested = !isnan(comparison->verdicts[column].p);
    /* Tests in a fixed order that stop at the first failure need no correction for their number. */
    lcs_rules rules = lcs_comparison_rules(query);
    rules.level = 1 - (1 - rules.level) * SHARE_OF_LAST_SIZES / (1 - SHARE_OF_LAST_SIZES);
    for (size_t k = column + 1; k-- > 0;) {
        lcs_verdict alone = comparison->verdicts[k];
        if (k < column && alone.contrast.seeds == 0)
            continue;
        LCS_TRY(lcs_verdicts_decide(&alone, 1, rules, error));
        if (alone.winner != 0)
            break;
        rival->beaten_from = lcs_query_size(query, k);
    }
    for (size_t k = 0; k < comparison->verdict_count; k++) {
        rival->wins += comparison->verdicts[k].winner == 1;
        rival->losses += comparison->verdicts[k].winner == 0;
    }
    rival->sizes_lost = lcs_comparison_sizes(comparison, 0);
    rival->sizes_won = lcs_comparison_sizes(comparison, 1);
    return lcs_pool_check(query->pool, error);
}

/* The leader was picked by its result, so the verdicts must hold for any pair of learners. */
static lcs_status judge_rivals(lcs_query *query, size_t source, size_t column, size_t runners,
                               lcs_standings *s, lcs_error *error) {
    double level = query->level;
    query->level =
        level_for_each(level, (double)(runners * (runners - 1)) / 2 / (1 - SHARE_OF_LAST_SIZES));
    lcs_status status = LCS_OK;
    for (size_t l = 0; status == LCS_OK && l < s->means.rows; l++) {
        size_t learner = query->picked.learners.index[l];
        if (learner == s->leader || isnan(lcs_value_matrix_row(&s->means, l)[column]))
            continue;
        lcs_rival *rival = &s->rivals[s->rival_count++];
        *rival = (lcs_rival){.learner = learner, .beaten_from = NAN, .crossing = {NAN, NAN, NAN}};
        status = judge_rival(query, source, column, s, rival, error);
        if (s->hasty && isnan(rival->beaten_from))
            break;
    }
    query->level = level;
    for (lcs_rival *rival = s->rivals; status == LCS_OK && rival < s->rivals + s->rival_count;
         rival++) {
        if (s->hasty || rival->wins == 0 || (rival->losses == 0 && isnan(rival->beaten_from)))
            continue;
        const lcs_contender sides[] = {{{1, &s->leader}, NULL}, {{1, &rival->learner}, NULL}};
        LCS_TRY(lcs_comparison_read(&s->comparison, source, sides, error));
        LCS_TRY(lcs_comparison_judge(&s->comparison, false, error));
        rival->crossing = lcs_crossing_size(&s->comparison);
    }
    return status;
}

lcs_status lcs_standings_find(lcs_query *query, size_t source, lcs_standings *s, lcs_error *error) {
    s->leader = LCS_ABSENT;
    s->rival_count = s->curve_count = s->dips = 0;
    double level = query->level;
    query->level = level_for_each(level, (double)s->means.rows); /* for a dip in any curve */
    lcs_status status = read_curves(query, source, s, error);
    query->level = level;
    LCS_TRY(status);
    size_t runners, column = choose_leader(query, s, &runners);
    if (s->leader == LCS_ABSENT)
        return LCS_OK;
    s->column = column;
    s->size = lcs_query_size(query, column);
    lcs_curve_set *set = s->comparison.sets;
    LCS_TRY(
        lcs_curve_set_read(query, (lcs_place){.source = source, .learner = s->leader}, set, error));
    lcs_curve_set_by_seed(query, set);
    size_t saturated = query->scope.saturated;
    query->level = level_for_each(level, (double)runners); /* as any of them might have led */
    s->score = lcs_curve_set_describe(query, set, column).mean;
    query->level = level;
    s->saturated = query->scope.saturated > saturated;
    lcs_curve_forecast_make(query, set, &s->curve);
    s->forecast_size = LCS_USUAL_REACH * lcs_curve_forecast_last_size(&s->curve);
    s->forecast = lcs_curve_forecast_at(query, &s->curve, s->forecast_size);
    s->gain = improvement(query, s->forecast, s->curve.last);
    return judge_rivals(query, source, column, runners, s, error);
}
