/* What a ranking shows, in plain sentences. */
#include "analysis/report/findings.h"
#include "analysis/report/prose.h"

/* The learners that the one in first place beats, is not told from, or is beaten by. */
static void say_ranked(lcs_prose *p, const lcs_ranking *ranking, const char *before, int wanted) {
    const lcs_ranks *ranks = &ranking->by_size[ranking->count].ranks;
    size_t k = ranks->learners, top = *ranks->order, count = 0, listed = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const size_t *l = ranks->order + 1; l < ranks->order + k; l++) {
            if (ranks->beats[top * k + *l] - ranks->beats[*l * k + top] != wanted)
                continue;
            if (pass == 0)
                lcs_say(p, "%s", count++ ? "" : before);
            else if (lcs_prose_next(p, listed++, count))
                lcs_say(p, "“%s”", lcs_prose_name(p, ranking->learners.index[*l]));
        }
    }
    lcs_say(p, "%s", count ? "." : "");
}

/* The place of the learner ranked first; but with `clearly`, LCS_ABSENT unless it beats all. */
static size_t top_of(const lcs_ranks *ranks, bool clearly) {
    size_t beaten = 0, k = ranks->learners;
    for (size_t l = 0; l < k; l++)
        beaten += ranks->beats[*ranks->order * k + l];
    return !clearly || beaten + 1 == k ? *ranks->order : LCS_ABSENT;
}

/* Each run of sizes that has one learner on top. */
static void say_tops(lcs_prose *p, const lcs_ranking *ranking, const char *before, bool clearly) {
    const lcs_size_ranks *end = ranking->by_size + ranking->count;
    size_t runs = 0, listed = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const lcs_size_ranks *from = ranking->by_size, *own = from; own < end; own++) {
            size_t top = top_of(&own->ranks, clearly);
            if (own + 1 < end && top_of(&own[1].ranks, clearly) == top)
                continue;
            if (top != LCS_ABSENT && pass == 0) {
                lcs_say(p, "%s", runs++ ? "" : before);
            } else if (top != LCS_ABSENT && lcs_prose_next(p, listed++, runs)) {
                lcs_say(p, "“%s” at %.0f", lcs_prose_name(p, ranking->learners.index[top]),
                        from->size);
                if (own > from)
                    lcs_say(p, " to %.0f", own->size);
                lcs_say(p, " rows");
            }
            from = own + 1;
        }
    }
    lcs_say(p, "%s", runs ? "." : "");
}

void lcs_ranking_write_findings(lcs_query *query, const lcs_ranking *ranking, lcs_text *page) {
    lcs_prose *p = &(lcs_prose){.query = query, .out = page};
    const lcs_ranks *ranks = &ranking->by_size[ranking->count].ranks;
    double best = ranks->mean_rank[*ranks->order];
    lcs_text_add(page, "<ul>\n");
    lcs_say(p,
            " Over %zu data sets, each at its largest size, “%s” %s the best mean rank: %.2f among "
            "%zu learners. They are %sshown to differ (Friedman's p: %s).",
            ranks->data_sets, lcs_prose_name(p, ranking->learners.index[*ranks->order]),
            ranks->mean_rank[ranks->order[1]] > best ? "has" : "shares", best, ranks->learners,
            ranks->friedman_p <= 1 - query->level ? "" : "not ",
            lcs_format_styled(ranks->friedman_p, LCS_AS_CHANCE).text);
    if (top_of(ranks, true) != LCS_ABSENT && ranks->learners > 2)
        lcs_say(p, " It is shown to beat every other learner.");
    else
        say_ranked(p, ranking, " It is shown to beat ", 1);
    say_ranked(p, ranking, " It is not told apart from ", 0);
    say_ranked(p, ranking, " As a pair, it loses to ", -1);
    lcs_prose_end_item(p, "The lead.");
    if (ranking->count > 1 || ranking->ends_differ) {
        say_tops(p, ranking, " First or joint first in mean rank is ", false);
        size_t said = p->item.length;
        say_tops(p, ranking, " Shown to beat all others is ", true);
        if (said > 0 && p->item.length == said)
            lcs_say(p, " At none of these sizes is one shown to beat all others.");
    }
    lcs_prose_end_item(p, "By size.");
    lcs_text_add(page, "</ul>\n");
}
