#include "analysis/report/report_parts.h"

#include <string.h>

#include "analysis/select/curve_set.h"
#include "analysis/select/names.h"

static lcs_status group_learners(lcs_query *query, const char *const *names, lcs_families *found,
                                 lcs_error *error) {
    lcs_picks picked = query->picked.learners;
    size_t *order = LCS_NEW(query->pool, size_t, picked.count);
    bool *placed = LCS_NEW(query->pool, bool, picked.count);
    *found = (lcs_families){.members = LCS_NEW(query->pool, lcs_picks, picked.count),
                            .names = LCS_NEW(query->pool, const char *, picked.count)};
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t first = 0; first < picked.count; first++) {
        if (placed[first])
            continue;
        lcs_picks group = {0, order};
        const char *name = names[picked.index[first]];
        for (size_t i = first; i < picked.count; i++) {
            if (strcmp(names[picked.index[i]], name) == 0) {
                group.index[group.count++] = picked.index[i];
                placed[i] = true;
            }
        }
        order += group.count;
        found->names[found->count] = name;
        found->members[found->count++] = group;
    }
    return LCS_OK;
}

size_t lcs_report_detailed(const lcs_selection *picked) {
    return LCS_MIN(picked->sources.count,
                   LCS_MAX(LCS_FEW_SOURCES, LCS_MOST_REPORTED_CURVES / picked->learners.count));
}

lcs_status lcs_report_find_ranks(lcs_query *query, bool own_metrics, lcs_ranking *ranking,
                                 bool *found, lcs_error *error) {
    lcs_status status = query->picked.sources.count > LCS_FEW_SOURCES
                            ? lcs_ranking_find(query, own_metrics, ranking, error)
                            : LCS_BAD_INPUT;
    *found = status == LCS_OK && ranking->by_size[ranking->count].ranks.data_sets > 1;
    if (*found)
        lcs_ranking_drop_lone_sizes(ranking);
    else
        query->note_count = 0;
    return status == LCS_BAD_INPUT ? LCS_OK : status;
}

static lcs_status keep_running_learners(lcs_query *query, lcs_error *error) {
    lcs_picks *all = &query->picked.learners, kept = {0, LCS_NEW(query->pool, size_t, all->count)};
    lcs_curve_set set;
    LCS_TRY(lcs_curve_set_create(query, &set, error));
    for (size_t l = 0; l < all->count; l++) {
        for (size_t pair = l; pair < lcs_query_pairs(query); pair += all->count) {
            LCS_TRY(lcs_curve_set_read(query, lcs_query_pair(query, pair), &set, error));
            if (!lcs_curve_set_skipped(query, &set)) {
                kept.index[kept.count++] = all->index[l];
                break;
            }
        }
    }
    *all = kept.count ? kept : *all;
    query->note_count = 0;
    return LCS_OK;
}

static lcs_status study_part(lcs_query *query, lcs_report_part *own, lcs_error *error) {
    LCS_TRY(lcs_query_use_default_metric(query, error));
    if (!own->ranks_only)
        LCS_TRY(keep_running_learners(query, error));
    own->picked = query->picked;
    LCS_TRY(lcs_report_find_ranks(query, true, &own->ranking, &own->ranked, error));
    lcs_text notes = {0};
    lcs_query_write_notes(query, LCS_HTML, "", &notes);
    own->ranking_notes = lcs_text_keep(&notes, query->pool);
    const char **names;
    LCS_TRY(lcs_short_names(&query->catalog->learners,
                            (const char *const[]){LCS_ANY_STRENGTH, NULL}, query->pool, &names,
                            error));
    LCS_TRY(group_learners(query, names, &own->families, error));
    return own->ranks_only ? LCS_OK
                           : lcs_opening_find(query, lcs_report_detailed(&own->picked), own->ranked,
                                              &own->opening, error);
}

lcs_status lcs_report_parts_find(lcs_query *query, lcs_report_part **parts, size_t *count,
                                 lcs_error *error) {
    const lcs_selection whole = query->picked;
    lcs_picks others = {whole.sources.count, lcs_pool_copy(query->pool, whole.sources.index,
                                                           whole.sources.count, sizeof(size_t))};
    lcs_report_part *all = *parts = LCS_NEW(query->pool, lcs_report_part, whole.sources.count + 1);
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (*count = 0; others.count > 0;) {
        query->picked = whole;
        query->picked.sources = others;
        LCS_TRY(lcs_query_use_default_metric(query, error));
        lcs_report_part *own = &all[++*count];
        own->title = query->catalog->task[LCS_TASK_NAME][*others.index];
        LCS_TRY(lcs_query_keep_task(query, &others, error));
        LCS_TRY(study_part(query, own, error));
    }
    query->picked = whole;
    if (*count == 1) {
        ++*parts;
        return LCS_OK;
    }
    ++*count;
    *all = (lcs_report_part){.title = "both tasks", .ranks_only = true};
    return study_part(query, all, error);
}
