#include "analysis/select/study.h"

#include <string.h>

#include "result/imported.h"
#include "result/inputs.h"

/* A file is known by its contents, so that a copy or another spelling of its path is no new one.
 * Generated sources of one kind share their random streams. */
static void find_origins(const lcs_entry_axis *sources, const lcs_node *inputs, size_t source,
                         const char *origins[2]) {
    static const char *const keys[] = {"train", "test"};
    for (size_t k = 0; k < LCS_LENGTH(keys); k++) {
        const char *path = lcs_axis_text(sources, source, keys[k]);
        const char *checksum = lcs_inputs_checksum(inputs, path);
        origins[k] = checksum ? checksum : *path ? path : NULL;
    }
    const char *kind = sources->coordinates[0].texts[source];
    if (!origins[0] && strcmp(kind, LCS_IMPORTED_KIND) != 0)
        origins[0] = kind;
}

static bool are_related(const char *const a[2], const char *const b[2]) {
    for (size_t i = 0; i < 4; i++)
        if (a[i / 2] && b[i % 2] && !strcmp(a[i / 2], b[i % 2]))
            return true;
    return false;
}

/* Sources may be related only by way of others. */
static void join_related(const char *const *origins, size_t count, size_t *first) {
    for (size_t s = 0; s < count; s++) {
        first[s] = s;
        for (size_t other = 0; other < s; other++) {
            size_t kept = LCS_MIN(first[s], first[other]), gone = LCS_MAX(first[s], first[other]);
            if (kept != gone && are_related(origins + 2 * s, origins + 2 * other))
                for (size_t member = gone; member <= s; member++)
                    first[member] = first[member] == gone ? kept : first[member];
        }
    }
}

lcs_status lcs_study_create(const lcs_query *query, size_t width, lcs_study *study,
                            lcs_error *error) {
    size_t sources = query->picked.sources.count, sizes = query->picked.sizes.count;
    *study = (lcs_study){sources,
                         sizes,
                         width,
                         LCS_NEW(query->pool, size_t, sources),
                         LCS_NEW(query->pool, double *, (sizes + 1) * sources),
                         LCS_NEW(query->pool, size_t, sources)};
    const char **origins = LCS_NEW(query->pool, const char *, 2 * sources);
    lcs_node *inputs;
    LCS_TRY(lcs_inputs_parse(query->catalog->inputs, query->pool, &inputs, error));
    LCS_TRY(lcs_pool_check(query->pool, error));
    for (size_t s = 0; s < sources; s++)
        find_origins(&query->catalog->sources, inputs, query->picked.sources.index[s],
                     origins + 2 * s);
    size_t *set = study->data_set;
    join_related(origins, sources, set);
    for (size_t s = 0, count = 0; s < sources; s++)
        set[s] = set[s] == s ? count++ : set[set[s]];
    return LCS_OK;
}

void lcs_study_settle(lcs_study *study) {
    for (size_t s = 0; s < study->sources; s++) {
        study->last[s] = LCS_ABSENT;
        for (size_t k = 0; k < study->sizes; k++)
            study->last[s] = *lcs_study_row(study, s, k) ? k : study->last[s];
    }
}

bool lcs_study_shares(const lcs_study *study, size_t size) {
    size_t having = 0, reaching = 0;
    for (size_t s = 0; s < study->sources; s++) {
        having += *lcs_study_row(study, s, size) != NULL;
        reaching += study->last[s] != LCS_ABSENT && study->last[s] >= size;
    }
    return 2 * having > reaching;
}

size_t lcs_study_means(const lcs_study *study, size_t size, lcs_value_matrix *means) {
    size_t sources = 0;
    *means = (lcs_value_matrix){0, study->width, means->values};
    for (size_t set = 0; set < study->sources; set++) {
        double *mean = lcs_value_matrix_row(means, means->rows);
        size_t members = 0;
        for (size_t s = set; s < study->sources; s++) {
            const double *row = study->data_set[s] == set ? *lcs_study_row(study, s, size) : NULL;
            members += row != NULL;
            for (size_t i = 0; row && i < study->width; i++)
                mean[i] = members == 1 ? row[i] : mean[i] + (row[i] - mean[i]) / (double)members;
        }
        means->rows += members > 0;
        sources += members;
    }
    return sources;
}

void lcs_study_note_limits(lcs_query *query, size_t sources, size_t data_sets) {
    if (data_sets < sources)
        lcs_query_note(query, "variants_count_once",
                       "Variants of one file or generator share their luck, so they count as one "
                       "data set, with their mean.");
    if (data_sets < lcs_median_needs(query->level))
        lcs_query_note(query, "too_few_sources",
                       "A verdict over data sets needs %zu of them or more, however they agree.",
                       lcs_median_needs(query->level));
}
