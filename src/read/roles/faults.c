#include "read/roles/faults.h"

#include <stdio.h>

lcs_status lcs_fail_on_row(const lcs_cursor *cursor, lcs_row_state state, lcs_error *error) {
    const lcs_frame *frame = cursor->frame;
    const lcs_binding *binding = cursor->binding;
    if (state == LCS_ROW_CUT_SHORT) {
        unsigned fields = frame->origin[cursor->row].fields;
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "the row has %u field%s, but the %s has %zu; complete it, or set "
                        "missing=drop to leave out such rows",
                        fields, fields == 1 ? "" : "s", frame->named ? "header" : "first row",
                        frame->width);
    }
    size_t c = binding->schema->missing != LCS_MISSING_IMPUTE ? lcs_cursor_find_gap(cursor)
                                                              : binding->side[LCS_SIDE_WEIGHT];
    if (c >= frame->width + LCS_SIDES)
        return LCS_FAIL_AS(error, LCS_BAD_INPUT, "missing_value", "missing",
                           "X[%zu, %zu] is missing; set missing=impute to fill in such values, or "
                           "missing=drop to leave out their rows",
                           cursor->row, c - LCS_SIDES);
    lcs_span field = lcs_cursor_text(cursor, c);
    bool is_vital = c == binding->side[LCS_SIDE_LABEL] || c == binding->side[LCS_SIDE_WEIGHT] ||
                    c == binding->order;
    bool may_be_value = field.length > 1 && cursor->feature_in[c] == LCS_ABSENT;
    return LCS_FAIL_AS(
        error, LCS_BAD_INPUT, "missing_value", "missing",
        "the value of %s is missing ('%.*s'); %smissing=drop (--missing drop) to leave "
        "out such rows%s%s",
        lcs_frame_title(frame, c).text, LCS_SHOWN(field),
        is_vital || binding->labels_optional ? "fill it in, or set "
                                             : "set missing=impute to fill in such values, or ",
        is_vital                   ? ""
        : binding->labels_optional ? ", or train the model with --missing impute"
                                   : ", or add the column to ignore",
        may_be_value ? ". If that is a real value, set na to the true marks" : "");
}

/* From the row at hand on, as the earlier ones were sound. Returns the incomplete rows. */
static size_t count_faults(lcs_cursor *cursor, size_t *gaps, size_t *words) {
    const lcs_binding *binding = cursor->binding;
    size_t incomplete = 0;
    do {
        incomplete += lcs_cursor_find_gap(cursor) != LCS_ABSENT;
        for (const size_t *k = cursor->active; k < cursor->active + cursor->active_count; k++) {
            size_t c = binding->source[*k];
            if (lcs_cursor_is_gap(cursor, c))
                gaps[c]++;
            else if (binding->schema->columns[*k].role == LCS_COLUMN_NUMBER)
                words[c] += isnan(lcs_cell_number(cursor->cell[c], LCS_MARK_POINT)) != 0;
        }
        for (const size_t *c = binding->side; c < binding->side + LCS_SIDES; c++)
            if (*c < cursor->frame->width && !binding->labels_optional)
                gaps[*c] += lcs_cursor_is_gap(cursor, *c);
    } while (lcs_cursor_next(cursor));
    return incomplete;
}

static void list_columns(const lcs_frame *frame, const size_t *faults, bool counts,
                         lcs_text *text) {
    lcs_listing listing = lcs_listing_start(text);
    for (size_t c = 0; c < frame->width; c++) {
        if (faults[c] == 0 || !lcs_listing_next(&listing))
            continue;
        if (*frame->columns[c].name)
            lcs_text_printf(text, "'%.*s'", LCS_SHOWN(lcs_span_of(frame->columns[c].name)));
        else
            lcs_text_printf(text, "column %zu", c + 1);
        if (counts)
            lcs_text_printf(text, " (%zu)", faults[c]);
    }
    lcs_listing_end(&listing);
}

void lcs_add_other_faults(lcs_cursor *cursor, lcs_error *error) {
    lcs_frame *frame = cursor->frame;
    size_t *gaps = LCS_NEW(&frame->pool, size_t, frame->width);
    size_t *words = LCS_NEW(&frame->pool, size_t, frame->width);
    if (frame->pool.failed)
        return;
    size_t incomplete = count_faults(cursor, gaps, words), with_text = 0, with_gaps = 0;
    for (size_t c = 0; c < frame->width; c++) {
        with_text += words[c] > 0;
        with_gaps += gaps[c] > 0;
    }
    lcs_text text = {0};
    lcs_text_add(&text, error->message);
    bool refuses_gaps = cursor->binding->schema->missing == LCS_MISSING_ERROR && with_gaps > 0;
    if (with_text + refuses_gaps > 1) {
        lcs_text_add(&text, ". Text is in ");
        list_columns(frame, words, false, &text);
    }
    if (refuses_gaps) {
        lcs_text_add(&text, ". Values are missing in ");
        list_columns(frame, gaps, true, &text);
        lcs_text_printf(&text, ", so missing=drop would lose %zu of the %zu rows", incomplete,
                        frame->cells.rows);
    }
    if (with_text + refuses_gaps > 1 && !cursor->binding->is_test)
        lcs_text_add(&text, ". 'lcsweep init' on this file chooses the keys for you");
    if (!text.failed)
        snprintf(error->message, sizeof error->message, "%s", lcs_text_string(&text));
    lcs_text_free(&text);
}
