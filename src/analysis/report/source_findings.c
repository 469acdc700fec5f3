#include "analysis/report/source_findings.h"

static const double LEVEL_WITHIN = 0.001;

typedef enum {
    BEATEN,
    LEVEL,
    UNDECIDED
} outcome;

/* At the last size. */
static outcome outcome_of(const lcs_prose *p, const lcs_rival *rival) {
    bool level = p->query->quantity.is_fraction && rival->lead.low > -LEVEL_WITHIN &&
                 rival->lead.high < LEVEL_WITHIN;
    return !isnan(rival->beaten_from) ? BEATEN : level ? LEVEL : UNDECIDED;
}

/* Returns how many they are, and says nothing of none. */
static size_t say_rivals(lcs_prose *p, const lcs_standings *s, const char *before, outcome wanted) {
    size_t count = 0, listed = 0;
    double all_from = NAN;
    for (const lcs_rival *rival = s->rivals; rival < s->rivals + s->rival_count; rival++) {
        count += outcome_of(p, rival) == wanted;
        all_from = fmax(all_from, rival->beaten_from);
    }
    if (count == 0)
        return 0;
    bool all = count > 1 && count == s->rival_count && wanted != UNDECIDED;
    lcs_say(p, "%s%s", before, all ? "every other learner" : "");
    if (all && wanted == BEATEN)
        lcs_say(p, " from %.0f rows on", all_from);
    for (const lcs_rival *rival = s->rivals; !all && rival < s->rivals + s->rival_count; rival++) {
        if (outcome_of(p, rival) != wanted || !lcs_prose_next(p, listed++, count))
            continue;
        lcs_say(p, "“%s”", lcs_prose_name(p, rival->learner));
        if (wanted == BEATEN)
            lcs_say(p, " from %.0f rows on", rival->beaten_from);
        else if (wanted == UNDECIDED && rival->tested)
            lcs_say(p, " (by %s)", lcs_prose_points(p, rival->lead.value).text);
        else if (wanted == UNDECIDED)
            lcs_say(p, " (no test was possible)");
    }
    lcs_say(p, ".");
    return count;
}

/* The rival that wins at the most sizes, and the one that catches up after losing at the most. */
static void say_smaller_sizes(lcs_prose *p, const lcs_standings *s) {
    const lcs_rival *early = NULL, *late = NULL;
    for (const lcs_rival *rival = s->rivals; rival < s->rivals + s->rival_count; rival++) {
        early = rival->wins > (early ? early->wins : 0) ? rival : early;
        late =
            isnan(rival->beaten_from) && rival->losses > (late ? late->losses : 0) ? rival : late;
    }
    if (late)
        lcs_say(p, " With fewer rows it beats “%s”, at %s.", lcs_prose_name(p, late->learner),
                late->sizes_lost);
    if (early)
        lcs_say(p, " But “%s” beats it at %s rows.", lcs_prose_name(p, early->learner),
                early->sizes_won);
    if (early && !isnan(early->crossing.value))
        lcs_say(p, " Their curves cross at %s rows.",
                lcs_format_estimate(early->crossing, LCS_AS_WHOLE, "").text);
}

static void say_lead(lcs_prose *p, const lcs_standings *s) {
    lcs_say(p, " At %.0f rows, “%s” has %s mean %s%s %s%s.", s->size, lcs_prose_name(p, s->leader),
            s->rival_count ? "the best" : "a", s->metric, s->rival_count ? "," : " of",
            lcs_format_estimate(s->score, p->query->quantity.style, "%").text,
            isnan(s->score.low) ? ", with no interval" : "");
    size_t settled = say_rivals(p, s, " It is shown to beat ", BEATEN);
    settled += say_rivals(p, s, " It is within a tenth of a point of ", LEVEL);
    if (settled == 0 && s->rival_count > 0)
        lcs_say(p, " It is not shown to beat any other learner there.");
    say_smaller_sizes(p, s);
}

static void say_dips(lcs_prose *p, const lcs_standings *s) {
    const char *recovers = p->query->quantity.higher_is_better ? ", and then it rises again"
                                                               : ", and then it falls again";
    size_t listed = 0;
    if (s->dips == 0)
        return;
    lcs_say(p, " More rows make things worse for ");
    for (const lcs_curve_shapes *own = s->shapes; own < s->shapes + s->curve_count; own++)
        if (own->has[LCS_SHAPE_DIP] == LCS_FOUND && lcs_prose_next(p, listed++, s->dips))
            lcs_say(p, "“%s” (by %s from %.0f to %.0f rows%s)",
                    lcs_prose_name(p, own->pair.learner), lcs_prose_points(p, own->fall).text,
                    own->from_size, own->to_size,
                    own->has[LCS_SHAPE_DIPPING] == LCS_FOUND   ? ", and it has not recovered"
                    : own->has[LCS_SHAPE_PEAKING] == LCS_FOUND ? recovers
                                                               : "");
    lcs_say(p, ".");
}

/* A forecast without an interval is left to the table, where a note gives the cause. */
static void say_forecast(lcs_prose *p, const lcs_standings *s) {
    const lcs_quantity *quantity = &p->query->quantity;
    if (isnan(s->forecast.low))
        return;
    if (s->curve.ceiling < 1 && s->curve.last > s->curve.ceiling - LEVEL_WITHIN) {
        lcs_say(p, " The leader has reached the Bayes rate, so more rows can bring it nothing.");
        return;
    }
    lcs_say(p, " With %d times the rows (%.0f), “%s” is forecast to reach %s", LCS_USUAL_REACH,
            s->forecast_size, lcs_prose_name(p, s->leader),
            lcs_format_estimate(s->forecast, quantity->style, "%").text);
    if (s->gain.value > LCS_NEGLIGIBLE_SCORE * lcs_quantity_scale(quantity, s->curve.last))
        lcs_say(p, ", a %s of %s%s.", quantity->higher_is_better ? "gain" : "fall",
                lcs_prose_points(p, s->gain.value).text,
                s->gain.low > 0 ? "" : "; the interval also allows for none");
    else
        lcs_say(p, ", which is no gain.");
    if (!lcs_curve_forecast_is_calibrated(quantity))
        lcs_say(p, " That interval is a guide only: it has not been calibrated on %s.", s->metric);
}

static void say_doubts(lcs_prose *p, const lcs_standings *s, size_t source, double missable_dip) {
    const lcs_quantity *quantity = &p->query->quantity;
    say_rivals(p, s, " Whether the leader is really ahead of ", UNDECIDED);
    double majority = lcs_source_fact(p->query->catalog, source, LCS_FACT_MAJORITY_RATE);
    if (quantity->variable == LCS_ACCURACY && s->score.low <= majority)
        lcs_say(p,
                " Whether the best accuracy is above that of always naming the commonest class, "
                "%.2f%%.",
                100 * majority);
    if (lcs_quantity_is_r2(quantity) && s->score.low <= 0)
        lcs_say(p, " Whether the best R² is above 0, that of always naming the mean target.");
    if (!isnan(missable_dip))
        lcs_say(p,
                " Whether %s curve has a small dip: the test could have missed a %s of up to %s.",
                s->dips ? "another" : "a", lcs_quantity_worsening(quantity),
                lcs_prose_points(p, missable_dip).text);
    if (isnan(s->forecast.low))
        lcs_say(p, " What more rows would bring, as %s.",
                isnan(s->forecast.value)
                    ? "a forecast needs four sizes"
                    : "the forecast has no interval; the note under its table says why");
    if (s->saturated)
        lcs_say(
            p,
            " More seeds would hardly narrow the best learner's interval: that takes more rows.");
}

void lcs_say_standings(lcs_prose *p, const lcs_standings *s, size_t source) {
    double missable_dip = NAN;
    bool tested = false;
    for (const lcs_curve_shapes *own = s->shapes; own < s->shapes + s->curve_count; own++) {
        tested |= own->has[LCS_SHAPE_DIP] != LCS_UNTESTED;
        if (own->has[LCS_SHAPE_DIP] == LCS_NOT_SHOWN)
            missable_dip = fmax(missable_dip, own->detectable_fall);
    }
    say_lead(p, s);
    lcs_prose_end_item(p, "The lead.");
    say_forecast(p, s);
    lcs_prose_end_item(p, "More data.");
    say_dips(p, s);
    if (tested && s->dips == 0)
        lcs_say(p, " No curve is shown to get worse with more rows.");
    lcs_prose_end_item(p, "Dips.");
    say_doubts(p, s, source, missable_dip);
    lcs_prose_end_item(p, "What cannot be told.");
}

void lcs_say_standings_briefly(lcs_prose *p, const lcs_standings *s) {
    lcs_say(p, "By %s, “%s” comes first.", s->metric, lcs_prose_name(p, s->leader));
    lcs_prose_end(p, "<li class=\"folded\"><details><summary>", "</summary>");
    say_lead(p, s);
    say_dips(p, s);
    say_forecast(p, s);
    lcs_prose_end(p, "", "</details></li>\n");
}
