#include "read/roles/convert.h"

#include <regex.h>
#include <stdlib.h>

#include "core/decimal.h"
#include "core/encoding.h"
#include "read/dataset.h"
#include "read/roles/faults.h"
#include "read/roles/levels.h"
#include "table/groups.h"

typedef struct {
    size_t count, first;
} tally;

typedef struct {
    const lcs_binding *binding;
    lcs_labeller *labeller;
    lcs_names *groups;
    lcs_cursor cursor;
    lcs_matrix *out;      /* shares the frame's arrays, and stays behind the cursor in them */
    uint32_t *feature_of; /* each of the schema's columns */
    double *values;       /* of the row at hand, for each of its active columns */
    uint32_t first_index; /* of the bare numbers */
    tally comments, dropped, weightless, unseen, index_zero;
    size_t *dropped_for_na;
    bool met_gaps;
    lcs_text scratch;
    regex_t group_pattern;
    bool has_pattern;
} conversion;

static void count(tally *rows, size_t row) {
    rows->first = rows->count++ ? rows->first : row;
}

/* A level that the training file lacks has the number after the last. */
static double level_number(conversion *c, size_t k, bool *has_unseen) {
    const lcs_names *levels = &c->binding->schema->columns[k].levels;
    size_t column = c->binding->source[k];
    lcs_span text = lcs_cursor_level(&c->cursor, column, c->binding->is_test ? levels : NULL);
    size_t level = lcs_names_find(levels, text);
    c->met_gaps |= text.length == 0;
    if (level != LCS_ABSENT)
        return (double)level;
    if (c->unseen.count == 0 && !*has_unseen)
        LCS_BINDING_NOTE(
            c->binding, "unseen_category",
            "'%.*s' in %s is not in the training file; such values count as none of its categories",
            LCS_SHOWN(text), lcs_frame_title(c->cursor.frame, column).text);
    *has_unseen = true;
    return (double)levels->count;
}

static lcs_status read_features(conversion *c, lcs_error *error) {
    lcs_cursor *cursor = &c->cursor;
    bool has_unseen = false;
    for (size_t i = 0; i < cursor->active_count; i++) {
        size_t k = cursor->active[i], column = c->binding->source[k];
        c->values[i] = cursor->cell[column];
        if (c->binding->schema->columns[k].role == LCS_COLUMN_ONEHOT) {
            c->values[i] = level_number(c, k, &has_unseen);
        } else if (c->binding->schema->columns[k].role == LCS_COLUMN_TEXT) {
            lcs_span text = lcs_cursor_level(cursor, column, NULL);
            c->met_gaps |= text.length == 0;
            c->values[i] = (double)lcs_names_add(&c->binding->schema->columns[k].levels, text,
                                                 c->binding->pool);
        } else if (lcs_cursor_is_gap(cursor, column)) {
            c->values[i] = NAN;
            c->out->has_gaps = true;
        } else if (isnan(c->values[i])) {
            LCS_TRY(lcs_cursor_number(cursor, column, &c->values[i], error));
        }
    }
    c->unseen.count += has_unseen;
    return LCS_OK;
}

static lcs_status read_target(conversion *c, size_t column, double *target, lcs_error *error) {
    if (c->binding->schema->renaming_count > 0) {
        lcs_span text = lcs_cursor_text(&c->cursor, column);
        c->scratch.length = 0;
        lcs_text_append(&c->scratch, text.text, text.length);
        const char *label = lcs_text_string(&c->scratch);
        const char *renamed = lcs_label_renamed(c->binding, label);
        const char *end = renamed == label ? NULL : lcs_decimal_scan(renamed, ',', target);
        if (end && !*end)
            return LCS_OK;
    }
    return lcs_cursor_number(&c->cursor, column, target, error);
}

static lcs_status read_label(conversion *c, lcs_error *error) {
    size_t column = c->binding->side[LCS_SIDE_LABEL], row = c->out->rows;
    c->out->label[row] = LCS_NO_LABEL;
    if (column == LCS_ABSENT || lcs_cursor_is_gap(&c->cursor, column))
        return LCS_OK;
    if (c->out->target) {
        /* A file to predict for is of use with any labels, and then gets no score. */
        lcs_status status = read_target(c, column, &c->out->target[row], error);
        c->out->label[row] = LCS_NUMERIC_LABEL;
        if (status != LCS_BAD_INPUT || !c->binding->labels_optional)
            return status;
    }
    return lcs_label_find(c->labeller, lcs_cursor_text(&c->cursor, column), &c->out->label[row],
                          error);
}

static lcs_status compile_pattern(conversion *c, lcs_error *error) {
    const char *pattern = lcs_plain_string(lcs_config_text(c->binding->keys, "group_pattern"),
                                           &c->binding->frame->pool);
    if (!pattern)
        return LCS_OK;
    if (!c->binding->is_test && c->binding->side[LCS_SIDE_GROUP] == LCS_ABSENT)
        return LCS_FAIL_KEY(error, "group_pattern",
                            "group_pattern needs group, the column in which to match it");
    c->has_pattern = regcomp(&c->group_pattern, pattern, REG_EXTENDED) == 0;
    if (!c->has_pattern || c->group_pattern.re_nsub == 0)
        return LCS_FAIL_KEY(error, "group_pattern",
                            "group_pattern is '%.200s', but must be a POSIX regular expression "
                            "with brackets around the group, such as ^([^_]+)_",
                            pattern);
    return LCS_OK;
}

static lcs_status match_group(conversion *c, lcs_span *name, lcs_error *error) {
    regmatch_t found[2];
    c->scratch.length = 0;
    lcs_text_append(&c->scratch, name->text, name->length);
    if (regexec(&c->group_pattern, lcs_text_string(&c->scratch), 2, found, 0) != 0 ||
        found[1].rm_eo <= found[1].rm_so)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "group_pattern finds no group in '%.*s'; correct one of them",
                        LCS_SHOWN(*name));
    *name = lcs_span_between(name->text + found[1].rm_so, name->text + found[1].rm_eo);
    return LCS_OK;
}

static lcs_status read_time_and_site(conversion *c, lcs_error *error) {
    if (c->out->site)
        c->out->site[c->out->rows] = lcs_site_hash(lcs_cursor_text(&c->cursor, c->binding->site));
    return c->out->time ? lcs_cursor_number(&c->cursor, c->binding->order,
                                            &c->out->time[c->out->rows], error)
                        : LCS_OK;
}

static lcs_status read_group_and_weight(conversion *c, lcs_error *error) {
    size_t group = c->binding->side[LCS_SIDE_GROUP], weight = c->binding->side[LCS_SIDE_WEIGHT];
    size_t row = c->out->rows;
    if (c->out->group) {
        bool is_side = group >= c->cursor.frame->width;
        lcs_span name = is_side ? lcs_cursor_text(&c->cursor, group)
                                : lcs_cursor_level(&c->cursor, group, NULL);
        c->met_gaps |= name.length == 0 && !is_side;
        if (c->has_pattern && name.length > 0)
            LCS_TRY(match_group(c, &name, error));
        c->out->group[row] =
            name.length ? (uint32_t)lcs_names_add(c->groups, name, c->binding->pool) : LCS_NO_GROUP;
    }
    if (c->out->weight)
        LCS_TRY(lcs_cursor_number(&c->cursor, weight, &c->out->weight[row], error));
    if (c->out->weight && c->out->weight[row] < 0)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s holds %.15g, but a weight cannot be negative; correct it, or write 0 "
                        "to leave the row out",
                        lcs_frame_title(c->cursor.frame, weight).text, c->out->weight[row]);
    return lcs_pool_check(c->binding->pool, error);
}

/* An index 0 that only the test file has is a feature that training lacks, so it goes last. */
static lcs_status move_bare_numbers(conversion *c, lcs_error *error) {
    const lcs_frame *frame = c->cursor.frame;
    const double *values = frame->cells.values;
    const uint32_t *index = frame->cells.index;
    size_t k = c->cursor.bare, end = c->cursor.end;
    double zeroth = k < end && index[k] < LCS_SIDES + c->first_index ? values[k++] : 0;
    if (zeroth != 0 && (!c->binding->schema->open_ended || c->binding->labels_optional ||
                        lcs_config_is(c->binding->keys, "first_index", "1")))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "'0:%.15g' has index 0, but the features count from 1; renumber them, or "
                        "train with first_index=0",
                        zeroth);
    for (size_t i = k; frame->cells.has_gaps && i < end; i++)
        c->out->has_gaps |= isnan(values[i]);
    uint32_t *moved = c->out->index + c->out->stored, shift = LCS_SIDES + c->first_index;
    memmove(c->out->values + c->out->stored, values + k, (end - k) * sizeof *values);
    for (size_t i = k; i < end; i++)
        moved[i - k] = index[i] - shift;
    c->out->stored += end - k;
    if (zeroth != 0) {
        count(&c->index_zero, c->cursor.row);
        lcs_matrix_put(c->out, (uint32_t)c->out->width, zeroth);
    }
    return LCS_OK;
}

static void end_row(conversion *c) {
    c->out->id[c->out->rows] = (uint32_t)(c->cursor.row - c->comments.count);
    c->out->end[c->out->rows++] = c->out->stored;
}

static lcs_status leave_out(conversion *c, lcs_row_state state, lcs_error *error) {
    const lcs_schema *schema = c->binding->schema;
    bool drops = schema->missing == LCS_MISSING_DROP || state == LCS_ROW_WEIGHTLESS ||
                 (state == LCS_ROW_UNLABELLED &&
                  (schema->missing == LCS_MISSING_IMPUTE || schema->numeric_targets));
    if (!drops)
        return lcs_fail_on_row(&c->cursor, state, error);
    count(state == LCS_ROW_WEIGHTLESS ? &c->weightless : &c->dropped, c->cursor.row);
    size_t column = state == LCS_ROW_INCOMPLETE ? lcs_cursor_find_gap(&c->cursor) : LCS_ABSENT;
    if (column < c->cursor.frame->width)
        c->dropped_for_na[column] +=
            lcs_span_equal(lcs_cursor_text(&c->cursor, column), lcs_span_of("NA"));
    if (c->binding->labels_optional) {
        c->out->label[c->out->rows] = LCS_DROPPED_ROW;
        end_row(c);
    }
    return LCS_OK;
}

static lcs_status convert_row(conversion *c, lcs_error *error) {
    const lcs_cursor *cursor = &c->cursor;
    lcs_row_state state = lcs_cursor_state(cursor);
    if (state == LCS_ROW_COMMENT) {
        count(&c->comments, cursor->row);
        return LCS_OK;
    }
    if (state != LCS_ROW_USABLE)
        return leave_out(c, state, error);
    LCS_TRY(read_label(c, error));
    LCS_TRY(read_features(c, error));
    LCS_TRY(read_group_and_weight(c, error));
    LCS_TRY(read_time_and_site(c, error));
    for (size_t i = 0; i < cursor->active_count; i++)
        lcs_matrix_put(c->out, c->feature_of[cursor->active[i]], c->values[i]);
    if (cursor->bare < cursor->end)
        LCS_TRY(move_bare_numbers(c, error));
    end_row(c);
    return LCS_OK;
}

/* One that is no footer, since it does not add up, may count subtotals too. */
static lcs_status refuse_totals(const lcs_binding *binding, lcs_error *error) {
    static const char *const totals[] = {"total", "totals", "grand total", "total:", "sum", NULL};
    const lcs_frame *frame = binding->frame;
    size_t c = 0, last = frame->cells.rows - 1;
    while (c < frame->width && lcs_frame_is_void(frame, c))
        c++;
    if (frame->columns[c].declared || c == binding->side[LCS_SIDE_LABEL])
        return LCS_OK;
    lcs_span first = lcs_frame_text(frame, last, c, lcs_frame_cell(frame, last, c));
    if (!lcs_span_is_among(first, totals))
        return LCS_OK;
    lcs_error_set(error,
                  "the last row, '%.*s', seems to sum up the others; remove it, and any subtotals",
                  LCS_SHOWN(first));
    return lcs_frame_blame(frame, last, LCS_BAD_INPUT, error);
}

/* A doubt about a column's numbers or times matters only if they are used. */
static lcs_status refuse_doubts(const lcs_binding *binding, lcs_error *error) {
    const lcs_frame *frame = binding->frame;
    for (size_t k = 0; k < binding->schema->column_count; k++) {
        const lcs_data_column *column = &binding->schema->columns[k];
        size_t c = binding->source[k];
        if (c != LCS_ABSENT && frame->columns[c].doubt &&
            (column->role == LCS_COLUMN_TIME || c == binding->order ||
             lcs_column_is_numeric(binding->schema, column)))
            return LCS_FAIL_AS(error, LCS_BAD_INPUT, "ambiguous_column", NULL, "%s: %s %s",
                               frame->name, lcs_frame_title(frame, c).text,
                               frame->columns[c].doubt);
    }
    return LCS_OK;
}

/* A row may need more room than its cells, as the level of a zero is not zero. So the cells first
 * move up by as much as all the rows may gain. */
static lcs_status make_room(conversion *c, lcs_error *error) {
    lcs_frame *frame = c->cursor.frame;
    lcs_matrix *cells = &frame->cells, *out = c->out;
    const size_t *side = c->binding->side;
    size_t gain = 0, rows = cells->rows;
    for (size_t i = 0; i < c->cursor.never_zero_count; i++)
        gain += rows - frame->columns[c->binding->source[c->cursor.never_zero[i]]].stored;
    LCS_TRY(lcs_matrix_shift(cells, gain, error));
    c->cursor.end = gain;
    *out = (lcs_matrix){.width = out->width,
                        .values = cells->values,
                        .index = cells->index,
                        .end = cells->end,
                        .named_groups = side[LCS_SIDE_GROUP] != LCS_ABSENT};
    bool failed = !(out->label = calloc(rows + 1, sizeof *out->label));
    failed |= !(out->id = calloc(rows + 1, sizeof *out->id));
    failed |= out->named_groups && !(out->group = calloc(rows + 1, sizeof *out->group));
    failed |= side[LCS_SIDE_WEIGHT] != LCS_ABSENT &&
              !(out->weight = calloc(rows + 1, sizeof *out->weight));
    failed |= c->binding->schema->numeric_targets &&
              !(out->target = calloc(rows + 1, sizeof *out->target));
    failed |= c->binding->order != LCS_ABSENT && !(out->time = calloc(rows + 1, sizeof *out->time));
    failed |= c->binding->site != LCS_ABSENT && !(out->site = calloc(rows + 1, sizeof *out->site));
    return failed ? lcs_out_of_memory(error) : LCS_OK;
}

static lcs_status note_losses(const conversion *c, lcs_error *error) {
    const lcs_binding *binding = c->binding;
    const lcs_frame *frame = binding->frame;
    size_t rows = frame->cells.rows - c->comments.count;
    bool drops = binding->schema->missing == LCS_MISSING_DROP;
    if (c->dropped.count + c->weightless.count == rows)
        return LCS_FAIL(
            error, LCS_BAD_INPUT, "%s: every row lacks %s", frame->name,
            c->weightless.count ? "a weight above 0, or a value, so none is left"
            : drops ? "a value, so missing=drop leaves none; add the empty columns to ignore"
                    : "its label; set label to another column");
    if (c->comments.count > 0)
        LCS_BINDING_NOTE(binding, "comment_skipped",
                         "line %u is taken as a comment, as %s has no number there",
                         frame->origin[c->comments.first].line, lcs_frame_title(frame, 0).text);
    if (c->unseen.count > 0)
        LCS_BINDING_NOTE(binding, "rows_with_unseen_values",
                         "%zu of %zu rows have a value that the training file lacks",
                         c->unseen.count, rows);
    if (c->dropped.count > 0)
        LCS_BINDING_NOTE(binding, "rows_dropped",
                         "dropped %zu of %zu rows for missing %s, the first %s", c->dropped.count,
                         rows,
                         drops                          ? "values"
                         : binding->order == LCS_ABSENT ? "labels"
                                                        : "labels or times",
                         lcs_frame_place(frame, c->dropped.first).text);
    if (c->weightless.count > 0)
        LCS_BINDING_NOTE(
            binding, "zero_weights", "left out %zu of %zu rows for a weight of 0, the first %s",
            c->weightless.count, rows, lcs_frame_place(frame, c->weightless.first).text);
    if (c->index_zero.count > 0)
        lcs_warn(binding->notes, "index_zero_in_test", frame->name,
                 "there is an index 0, first %s, which the training file lacks, so it weighs 0. If "
                 "this file counts its features from 0 and that one from 1, renumber one of them",
                 lcs_frame_place(frame, c->index_zero.first).text);
    lcs_warn_of_dropped_codes(binding, c->dropped_for_na);
    return LCS_OK;
}

static lcs_status convert(conversion *c, lcs_error *error) {
    const lcs_binding *binding = c->binding;
    const lcs_schema *schema = binding->schema;
    lcs_frame *frame = binding->frame;
    c->feature_of = LCS_NEW(&frame->pool, uint32_t, schema->column_count + 1);
    c->values = LCS_NEW(&frame->pool, double, schema->column_count);
    c->dropped_for_na = LCS_NEW(&frame->pool, size_t, frame->width);
    LCS_TRY(lcs_cursor_open(binding, &c->cursor, error));
    for (size_t k = 0; k < schema->column_count; k++)
        c->feature_of[k + 1] = c->feature_of[k] + lcs_column_is_feature(&schema->columns[k]);
    c->first_index = frame->open_ended ? schema->first_index : 0;
    c->out->width = LCS_MAX(schema->features + c->first_index, frame->bare_count) - c->first_index;
    LCS_TRY(refuse_totals(binding, error));
    LCS_TRY(refuse_doubts(binding, error));
    LCS_TRY(compile_pattern(c, error));
    if (!binding->is_test)
        LCS_TRY(lcs_levels_gather(&c->cursor, error));
    LCS_TRY(make_room(c, error));
    while (lcs_cursor_next(&c->cursor)) {
        lcs_status status = lcs_frame_blame(frame, c->cursor.row, convert_row(c, error), error);
        if (status == LCS_BAD_INPUT && frame->width > 0 &&
            lcs_cursor_state(&c->cursor) != LCS_ROW_CUT_SHORT)
            lcs_add_other_faults(&c->cursor, error);
        LCS_TRY(status);
    }
    c->out->width += c->index_zero.count > 0;
    LCS_TRY(note_losses(c, error));
    return c->out->id[0] == 0 ? lcs_check_first_label(c->labeller, c->out, error) : LCS_OK;
}

lcs_status lcs_frame_to_rows(lcs_labeller *labeller, lcs_names *groups, lcs_matrix *rows,
                             bool *met_gaps, lcs_error *error) {
    conversion c = {labeller->binding, labeller, groups, .out = rows};
    lcs_status status = convert(&c, error);
    if (rows->end)
        c.binding->frame->cells = (lcs_matrix){0};
    *met_gaps |= c.met_gaps || c.dropped.count > 0 || rows->has_gaps;
    lcs_text_free(&c.scratch);
    if (c.has_pattern)
        regfree(&c.group_pattern);
    return status;
}
