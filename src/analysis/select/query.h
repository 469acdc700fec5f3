/* What every analysis starts from: a result file, a part of its grid and a quantity. It keeps count
 * of the cells that it has read, and gathers what the reader of the answer should be told. */
#ifndef LCS_ANALYSIS_SELECT_QUERY_H
#define LCS_ANALYSIS_SELECT_QUERY_H

#include "analysis/select/filter.h"
#include "analysis/select/sampling.h"
#include "core/note.h"

/* The finished cells in which one variable is NaN. */
typedef struct {
    size_t cells;
    bool *counted; /* for each source and learner */
    bool *seeds;   /* that have such a cell */
} lcs_blank_cells;

/* Of the table at hand. */
typedef struct {
    bool files;                  /* it has a file source */
    size_t intervals, saturated; /* about a population; those that more seeds cannot narrow */
} lcs_scope;

typedef struct {
    lcs_result *result;
    const lcs_catalog *catalog;
    lcs_selection picked;
    const char **source_names, **learner_names;
    lcs_quantity quantity; /* starts as the median of the default metric */
    double level;          /* of intervals; starts at 0.95 */
    bool this_file;        /* on a file source, intervals leave out the luck of the file */
    bool shows_intervals;  /* so the notes on them are wanted; starts as true */
    lcs_pool *pool;

    lcs_sampling *sampling; /* for each source, found when first needed */
    lcs_scope scope;
    size_t large_gaps;
    lcs_place first_large_gap;
    lcs_tally tally;
    bool *counted; /* for each source and learner */
    lcs_blank_cells blanks[LCS_MAX_VARIABLES];
    lcs_message notes[32];
    size_t note_count;
    lcs_cells window;
} lcs_query;

lcs_status lcs_query_start(lcs_result *result, const char *const *conditions, size_t count,
                           lcs_pool *pool, lcs_query *query, lcs_error *error);

/* That of the first picked source. */
lcs_status lcs_query_use_default_metric(lcs_query *query, lcs_error *error);

/* Whether the task of any picked source has the variable. */
bool lcs_query_measures(const lcs_query *query, size_t variable);

/* Unpicks the sources whose task lacks the quantity, and fails if that is all. They go to `others`
 * or, if that is NULL, into a note. */
lcs_status lcs_query_keep_task(lcs_query *query, lcs_picks *others, lcs_error *error);

/* The picked pairs of a source and a learner, by source first. */
static inline size_t lcs_query_pairs(const lcs_query *query) {
    return query->picked.sources.count * query->picked.learners.count;
}

lcs_place lcs_query_pair(const lcs_query *query, size_t pair);

/* A pair's picked cells, with the size varying fastest. */
size_t lcs_query_pair_cells(const lcs_query *query);
lcs_place lcs_query_place(const lcs_query *query, lcs_place pair, size_t cell);

/* The k-th picked size. */
double lcs_query_size(const lcs_query *query, size_t k);

/* Brings a cell into `query->window`, at `index`. It is quickest in the file's order. */
lcs_status lcs_query_read(lcs_query *query, lcs_place place, size_t *index, lcs_error *error);

/* Counts the reasons of failed and damaged cells only. */
void lcs_tally_add(lcs_tally *tally, const lcs_cells *cells, size_t index);

/* Adds a sentence for the reader, unless it is there already. */
void lcs_query_tell(lcs_query *query, lcs_level level, const char *code, const char *format, ...)
    LCS_PRINTF(4, 5);
#define lcs_query_note(query, ...) lcs_query_tell(query, LCS_NOTE, __VA_ARGS__)
#define lcs_query_warn(query, ...) lcs_query_tell(query, LCS_WARNING, __VA_ARGS__)

/* Notes how many of the cells read are pending, failed, unconverged or lack the value asked for. */
void lcs_query_note_tally(lcs_query *query);

/* Notes why `count` replicates give no interval, if they give none. */
void lcs_query_note_too_few(lcs_query *query, size_t count, bool for_median);

/* Adds each note as a line that starts with `before`, or as a paragraph, and forgets it. */
void lcs_query_write_notes(lcs_query *query, lcs_sheet_format format, const char *before,
                           lcs_text *out);

/* Sends the notes to standard error, and forgets them. */
void lcs_query_emit_notes(lcs_query *query);

/* The first columns of a table about curves, and what fills them. */
#define LCS_SOURCE_COLUMNS                                                                         \
    {"source", NULL, LCS_AS_TEXT}, {                                                               \
        "source_name", "source", LCS_AS_SECTION                                                    \
    }
#define LCS_PAIR_COLUMNS                                                                           \
    LCS_SOURCE_COLUMNS, {"learner", NULL, LCS_AS_TEXT}, {                                          \
        "learner_name", "learner", LCS_AS_TEXT                                                     \
    }
void lcs_sheet_source(lcs_sheet *table, const lcs_query *query, size_t source);
void lcs_sheet_pair(lcs_sheet *table, const lcs_query *query, lcs_place pair);

/* As in "81.20% [79.90, 82.45]". `unit` follows only a percentage. A whole number is a size. */
typedef struct {
    char text[160];
} lcs_estimate_text;
lcs_estimate_text lcs_format_estimate(lcs_estimate estimate, lcs_style style, const char *unit);

/* An estimate is three columns in CSV, and one for people. */
#define LCS_ESTIMATE_COLUMNS(name, heading)                                                        \
    {name, NULL, LCS_AS_NUMBER}, {name "_low", NULL, LCS_AS_NUMBER},                               \
        {name "_high", NULL, LCS_AS_NUMBER}, {                                                     \
        NULL, heading, LCS_AS_NUMBER                                                               \
    }
void lcs_sheet_estimate(lcs_sheet *table, lcs_estimate estimate, lcs_style style);

/* Adds a source's name and what its scores are measured against: the Bayes rate, or the classes and
 * the majority rate. */
void lcs_query_add_source_title(const lcs_query *query, size_t source, lcs_text *out);

/* Fills a cell with that title and `more`. */
void lcs_sheet_baselines(lcs_sheet *table, const lcs_query *query, size_t source, const char *more);

/* The count of fits that are no optimum. People see it only if there are any. */
#define LCS_LARGE_GAP_COLUMNS                                                                      \
    {"large_gaps", NULL, LCS_AS_NUMBER}, {                                                         \
        NULL, "no optimum", LCS_AS_TEXT                                                            \
    }
void lcs_sheet_large_gaps(lcs_sheet *table, size_t fits);

#endif
