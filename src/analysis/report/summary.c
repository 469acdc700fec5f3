#include "analysis/report/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/about_data.h"
#include "analysis/select/curve_set.h"
#include "core/emit.h"

enum {
    SPARK_WIDTH = 30,
    SPARK_LEVELS = 8
};

/* A curve's median or mean over seeds, in brief. */
typedef struct {
    lcs_place pair;
    lcs_tally tally;
    size_t seeds, large_gaps;
    double first, worst, last, first_size, worst_size, last_size;
    double spark[SPARK_WIDTH]; /* means over runs of sizes */
} outline;

static bool locale_is_utf8(void) {
    static const char *const settings[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < LCS_LENGTH(settings); i++) {
        const char *name = getenv(settings[i]);
        if (name && *name)
            return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
    }
    return false;
}

static size_t spark_width(const lcs_query *query) {
    return LCS_MIN(query->picked.sizes.count, SPARK_WIDTH);
}

static outline trace(const lcs_query *query, const lcs_curve_set *set, lcs_combine centre) {
    outline found = {set->pair, set->tally, 0,   lcs_curve_set_large_gaps(query, set),
                     NAN,       NAN,        NAN, NAN,
                     NAN,       NAN,        {0}};
    double counts[SPARK_WIDTH] = {0}, sign = lcs_quantity_sign(&query->quantity);
    const lcs_value_matrix *curves = lcs_curve_set_seeds(set);
    for (size_t k = 0; k < curves->columns; k++) {
        size_t seeds = lcs_gather(curves->values + k, curves->rows, curves->columns, set->scratch);
        if (seeds == 0)
            continue;
        found.seeds = LCS_MAX(found.seeds, seeds);
        found.last = lcs_combine_apply(centre, set->scratch, seeds);
        found.last_size = set->sizes[k];
        if (isnan(found.first)) {
            found.first = found.last;
            found.first_size = found.last_size;
        }
        if (!query->quantity.is_unranked && !(sign * found.last >= sign * found.worst)) {
            found.worst = found.last;
            found.worst_size = found.last_size;
        }
        size_t bin = k * spark_width(query) / curves->columns;
        found.spark[bin] += found.last;
        counts[bin]++;
    }
    for (size_t bin = 0; bin < SPARK_WIDTH; bin++)
        found.spark[bin] = counts[bin] > 0 ? found.spark[bin] / counts[bin] : NAN;
    return found;
}

typedef struct {
    double low, high;
    bool log;
} scale;

static scale source_scale(const lcs_quantity *quantity, const outline *outlines, size_t count) {
    scale found = {NAN, NAN, false};
    for (size_t i = 0; i < count && outlines[i].pair.source == outlines->pair.source; i++) {
        for (size_t bin = 0; bin < SPARK_WIDTH; bin++) {
            if (isfinite(outlines[i].spark[bin])) {
                found.low = fmin(found.low, outlines[i].spark[bin]);
                found.high = fmax(found.high, outlines[i].spark[bin]);
            }
        }
    }
    if (lcs_quantity_is_r2(quantity) && found.high > 0)
        found.low = fmax(found.low, LCS_LEAST_DRAWN_R2);
    found.log = quantity->in_target_unit && found.low > 0;
    return found;
}

static void add_spark(lcs_sheet *table, const outline *curve, size_t width, scale common,
                      bool unicode) {
    static const char *const marks[2][SPARK_LEVELS] = {{"_", ".", ":", "-", "=", "+", "*", "#"},
                                                       {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    lcs_text spark = {0};
    for (size_t bin = 0; width > 1 && bin < width; bin++) {
        double height = common.log
                            ? log(curve->spark[bin] / common.low) / log(common.high / common.low)
                            : (curve->spark[bin] - common.low) / (common.high - common.low);
        size_t level = (size_t)fmax(0, fmin(SPARK_LEVELS * height, SPARK_LEVELS - 1));
        lcs_text_add(&spark, isfinite(curve->spark[bin]) ? marks[unicode][level] : " ");
    }
    lcs_sheet_take(table, &spark);
}

static void add_section(lcs_sheet *table, const lcs_query *query, size_t source, scale common) {
    lcs_style style = query->quantity.style;
    char span[128] = "";
    if (spark_width(query) > 1 && !isnan(common.low))
        snprintf(span, sizeof span, "; shapes span %s to %s",
                 lcs_format_styled(common.low, style).text,
                 lcs_format_styled(common.high, style).text);
    lcs_sheet_baselines(table, query, source, span);
}

static void render(const lcs_query *query, const outline *outlines, size_t count,
                   lcs_sheet_format format, lcs_text *out) {
    static const unsigned failures[] = {LCS_CELL_PENDING, LCS_CELL_UNCONVERGED, LCS_CELL_FAILED};
    lcs_style style = query->quantity.style;
    bool several = spark_width(query) > 1, unicode = locale_is_utf8();
    const lcs_sheet_column columns[] = {
        {NULL, "source", LCS_AS_SECTION},
        LCS_PAIR_COLUMNS,
        {NULL, format == LCS_ALIGNED ? "shape" : NULL, LCS_AS_TEXT},
        {"first_size", NULL, LCS_AS_NUMBER},
        {"first", several ? "first" : NULL, style},
        {"worst", several ? "worst" : NULL, style},
        {"worst_size", several ? "at size" : NULL, LCS_AS_NUMBER},
        {"last", several ? "last" : "value", style},
        {"last_size", several && format == LCS_HTML ? "at size" : NULL, LCS_AS_NUMBER},
        {"seeds", "seeds", LCS_AS_NUMBER},
        {"pending", "pending", LCS_AS_NUMBER},
        {"unconverged", "unconverged", LCS_AS_NUMBER},
        {"failed", "failed", LCS_AS_NUMBER},
        LCS_LARGE_GAP_COLUMNS};
    lcs_sheet table = lcs_sheet_start(columns, LCS_LENGTH(columns));
    scale common = {NAN, NAN, false};
    for (size_t i = 0; i < count; i++) {
        const outline *curve = &outlines[i];
        if (format == LCS_ALIGNED && (i == 0 || curve->pair.source != outlines[i - 1].pair.source))
            common = source_scale(&query->quantity, curve, count - i);
        add_section(&table, query, curve->pair.source, common);
        lcs_sheet_pair(&table, query, curve->pair);
        add_spark(&table, curve, spark_width(query), common, unicode);
        LCS_SHEET_NUMBERS(&table, curve->first_size, curve->first, curve->worst, curve->worst_size,
                          curve->last, curve->last_size, (double)curve->seeds);
        for (size_t k = 0; k < LCS_LENGTH(failures); k++) {
            size_t cells = curve->tally.status[failures[k]];
            lcs_sheet_number(&table, cells || format == LCS_CSV ? (double)cells : NAN);
        }
        lcs_sheet_large_gaps(&table, curve->large_gaps);
    }
    lcs_sheet_render(&table, format, out);
}

lcs_status lcs_summary_shapes(lcs_query *query, size_t most, lcs_sheet_format format, lcs_text *out,
                              lcs_error *error) {
    lcs_curve_set set;
    outline *outlines = LCS_NEW(query->pool, outline, LCS_MIN(most, lcs_query_pairs(query)));
    LCS_TRY(lcs_curve_set_create(query, &set, error));
    size_t curves = 0, sizes = query->picked.sizes.count;
    bool mean = format == LCS_HTML; /* as in the report's findings */
    query->shows_intervals = false;
    for (size_t pair = 0; pair < lcs_query_pairs(query); pair++) {
        LCS_TRY(lcs_curve_set_read(query, lcs_query_pair(query, pair), &set, error));
        if (lcs_curve_set_skipped(query, &set) || curves++ >= most)
            continue;
        lcs_curve_set_by_seed(query, &set);
        outlines[curves - 1] = trace(query, &set, mean ? LCS_COMBINE_MEAN : LCS_COMBINE_MEDIAN);
    }
    query->shows_intervals = true;
    const char *centre = mean ? "Mean" : "Median";
    if (sizes > 1)
        lcs_caption(format, out, "%s over seeds of %s, at %zu sizes from %.0f to %.0f", centre,
                    query->quantity.title, sizes, lcs_query_size(query, 0),
                    lcs_query_size(query, sizes - 1));
    else
        lcs_caption(format, out, "%s over seeds of %s, at size %.0f", centre, query->quantity.title,
                    lcs_query_size(query, 0));
    render(query, outlines, LCS_MIN(curves, most), format, out);
    if (curves > most)
        lcs_caption(format, out, "... and %zu more curves: see 'lcsweep summary --all' or --where.",
                    curves - most);
    return LCS_OK;
}

lcs_status lcs_summary_each_task(lcs_query *query, size_t most, lcs_text *out, lcs_error *error) {
    for (lcs_picks others;; lcs_text_add(out, "\n")) {
        LCS_TRY(lcs_query_keep_task(query, &others, error));
        LCS_TRY(lcs_summary_shapes(query, most, LCS_ALIGNED, out, error));
        if (others.count == 0)
            return LCS_OK;
        query->picked.sources = others;
        LCS_TRY(lcs_query_use_default_metric(query, error));
    }
}

lcs_status lcs_summary_write(lcs_result *result, FILE *file, lcs_error *error) {
    lcs_pool pool = {0};
    lcs_text text = {0};
    lcs_query query;
    lcs_status status = lcs_query_start(result, NULL, 0, &pool, &query, error);
    if (status == LCS_OK)
        lcs_about_data_write(&query, LCS_ALIGNED, &text);
    if (status == LCS_OK)
        status = lcs_summary_each_task(&query, LCS_SUMMARY_CURVES, &text, error);
    if (status == LCS_OK) {
        lcs_query_note_tally(&query);
        if (lcs_messages_are_json())
            lcs_query_emit_notes(&query);
        lcs_text_add(&text, query.note_count ? "\n" : "");
        lcs_query_write_notes(&query, LCS_ALIGNED, "", &text);
        status = lcs_text_print(&text, file, error);
    }
    lcs_text_free(&text);
    lcs_pool_free(&pool);
    return status;
}
