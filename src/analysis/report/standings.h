/* How the picked learners stand on one source, by the query's quantity. */
#ifndef LCS_ANALYSIS_REPORT_STANDINGS_H
#define LCS_ANALYSIS_REPORT_STANDINGS_H

#include "analysis/report/comparison.h"
#include "analysis/report/shapes.h"
#include "analysis/select/curve_forecast.h"

/* A learner against the leader. */
typedef struct {
    size_t learner;
    bool tested;
    lcs_estimate lead;     /* the leader's at the last size, positive if it is better */
    double beaten_from;    /* the size from which the leader always wins, or NaN */
    const char *sizes_won; /* by this learner, as ranges */
    const char *sizes_lost;
    size_t wins, losses;
    lcs_estimate crossing; /* as `compare` gives it, if each is shown to win somewhere; or NaN */
} lcs_rival;

typedef struct {
    const char *metric; /* its title, without a unit */
    bool hasty;    /* if set, the rivals end with the first that the leader is not shown to beat */
    size_t leader; /* the best mean at `size`; LCS_ABSENT if there are no results */
    double size;   /* the largest that half of the learners reach */
    size_t column; /* its place among the sizes */
    lcs_estimate score;
    bool saturated; /* more seeds cannot narrow that */
    lcs_rival *rivals;
    size_t rival_count;
    lcs_curve_shapes *shapes;
    size_t curve_count, dips;
    double forecast_size;
    lcs_estimate forecast, gain; /* the leader's; a gain is positive if it is better */

    lcs_comparison comparison;
    lcs_curve_forecast curve;
    lcs_value_matrix means; /* a row for each picked learner */
} lcs_standings;

lcs_status lcs_standings_create(lcs_query *query, lcs_standings *standings, lcs_error *error);
lcs_status lcs_standings_find(lcs_query *query, size_t source, lcs_standings *standings,
                              lcs_error *error);

#endif
