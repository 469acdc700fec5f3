/* Finds the training file's columns in a test file: by name if both have a header, else by place.
 */
#include "read/roles/binding.h"

#include "read/format.h"
#include "read/notation.h"

#define SEVERAL (LCS_ABSENT - 1)

typedef struct {
    lcs_names names;
    size_t *column; /* for each name */
    bool folds;
} directory;

static lcs_span entry_for(const directory *d, const char *name, lcs_frame *frame) {
    char *folded = d->folds ? lcs_pool_string(&frame->pool, name) : NULL;
    for (size_t i = 0; folded && name[i]; i++)
        folded[i] = (char)lcs_folded(name, i);
    return lcs_span_of(folded ? folded : name);
}

static lcs_status list_columns(lcs_binding *b, directory *d, lcs_error *error) {
    d->column = LCS_NEW(&b->frame->pool, size_t, b->frame->width);
    for (size_t c = 0; c < b->frame->width; c++) {
        if (lcs_frame_is_void(b->frame, c))
            continue;
        size_t known = d->names.count;
        size_t k = lcs_names_add(&d->names, entry_for(d, b->frame->columns[c].name, b->frame),
                                 &b->frame->pool);
        LCS_TRY(lcs_pool_check(&b->frame->pool, error));
        d->column[k] = k < known ? SEVERAL : c;
    }
    return LCS_OK;
}

static size_t look_up(lcs_binding *b, const directory *d, const char *name) {
    size_t k = lcs_names_find(&d->names, entry_for(d, name, b->frame));
    return k == LCS_ABSENT ? k : d->column[k];
}

/* Whether the table itself may lack the label. */
static bool lacks_label(const lcs_binding *b) {
    return b->labels_optional || b->side[LCS_SIDE_LABEL] != LCS_ABSENT;
}

static bool is_needed(const lcs_binding *b, const lcs_data_column *column) {
    return lcs_column_is_feature(column) || (column->role == LCS_COLUMN_LABEL && !lacks_label(b));
}

static void note_unknown_columns(lcs_binding *b, const bool *taken) {
    size_t first = 0, count = 0;
    for (size_t c = b->frame->width; c-- > 0;) {
        if (!taken[c] && !lcs_frame_is_void(b->frame, c)) {
            first = c;
            count++;
        }
    }
    if (count > 0)
        LCS_BINDING_NOTE(b, "extra_column", "%s is not in the training file, and is left out%s",
                         lcs_frame_title(b->frame, first).text, count > 1 ? "; so are others" : "");
}

static lcs_status check_none_lacking(const lcs_binding *b, const lcs_schema *schema,
                                     lcs_error *error) {
    lcs_text names = {0};
    lcs_listing lacking = lcs_listing_start(&names);
    for (size_t k = 0; k < schema->column_count; k++)
        if (b->source[k] == LCS_ABSENT && is_needed(b, &schema->columns[k]) &&
            lcs_listing_next(&lacking))
            lcs_text_printf(&names, "'%.*s'", LCS_SHOWN(lcs_span_of(schema->columns[k].name)));
    lcs_listing_end(&lacking);
    if (lacking.count > 0)
        lcs_error_set(error,
                      "%s lacks the training file's column%s %s; add what is lacking, or use "
                      "the same names in both",
                      b->frame->name, lacking.count > 1 ? "s" : "", lcs_text_string(&names));
    lcs_text_free(&names);
    return lacking.count > 0 ? LCS_BAD_INPUT : LCS_OK;
}

static lcs_status match_by_name(lcs_binding *b, const lcs_schema *schema, lcs_error *error) {
    directory exact = {0}, folded = {.folds = true};
    bool *taken = LCS_NEW(&b->frame->pool, bool, b->frame->width);
    LCS_TRY(list_columns(b, &exact, error));
    LCS_TRY(list_columns(b, &folded, error));
    for (size_t k = 0; k < schema->column_count; k++) {
        const lcs_data_column *column = &schema->columns[k];
        size_t c = look_up(b, &exact, column->name);
        c = c == LCS_ABSENT ? look_up(b, &folded, column->name) : c;
        bool doubtful = c == SEVERAL || (c != LCS_ABSENT && taken[c]);
        if (doubtful && is_needed(b, column))
            return LCS_FAIL(error, LCS_BAD_INPUT,
                            "%s: more than one column is called '%.*s', here or in the training "
                            "file; give each a name of its own",
                            b->frame->name, LCS_SHOWN(lcs_span_of(column->name)));
        b->source[k] = doubtful ? LCS_ABSENT : c;
        if (b->source[k] != LCS_ABSENT)
            taken[c] = true;
    }
    LCS_TRY(check_none_lacking(b, schema, error));
    note_unknown_columns(b, taken);
    return LCS_OK;
}

/* Deals out the file's columns in order, to all of the schema's or to all but the label. */
static void deal_in_order(lcs_binding *b, const lcs_schema *schema, bool skips_void,
                          bool labelled) {
    for (size_t k = 0, c = 0; k < schema->column_count; k++) {
        while (skips_void && c < b->frame->width && lcs_frame_is_void(b->frame, c))
            c++;
        b->source[k] = labelled || schema->columns[k].role != LCS_COLUMN_LABEL ? c++ : LCS_ABSENT;
    }
}

static bool names_agree(const lcs_binding *b, const lcs_schema *schema) {
    for (size_t k = 0; k < schema->column_count; k++)
        if (b->source[k] != LCS_ABSENT &&
            strcmp(b->frame->columns[b->source[k]].name, schema->columns[k].name) != 0)
            return false;
    return true;
}

static lcs_status match_columns(lcs_binding *b, lcs_error *error) {
    const lcs_schema *schema = b->schema;
    b->source = LCS_NEW(&b->frame->pool, size_t, schema->column_count);
    LCS_TRY(lcs_pool_check(&b->frame->pool, error));
    size_t count = 0;
    for (size_t c = 0; c < b->frame->width; c++)
        count += !lcs_frame_is_void(b->frame, c);
    count = b->frame->width == schema->column_count ? b->frame->width : count;
    bool labelled = count == schema->column_count;
    bool fits = labelled || (count + 1 == schema->column_count && lacks_label(b));
    if (fits)
        deal_in_order(b, schema, count != b->frame->width, labelled);
    if (b->frame->named && schema->named)
        return fits && names_agree(b, schema) ? LCS_OK : match_by_name(b, schema, error);
    if (!fits)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s has %zu columns and the training file %zu; give both the same ones, or "
                        "both a header",
                        b->frame->name, count, schema->column_count);
    if (b->frame->named || schema->named || (!labelled && b->side[LCS_SIDE_LABEL] == LCS_ABSENT))
        LCS_BINDING_NOTE(b, "columns_by_position",
                         "the columns are taken to be the training file's, in its order%s",
                         labelled ? "" : ", without the label");
    return LCS_OK;
}

static void take_role(lcs_binding *b, const lcs_data_column *trained, size_t c) {
    lcs_frame_column *column = &b->frame->columns[c];
    if (trained->likely_mark && b->schema->separator == b->frame->separator)
        column->likely_mark = trained->likely_mark == ',' ? LCS_MARK_COMMA : LCS_MARK_POINT;
    lcs_follow_notation(b->frame, c, b->keys, trained, lcs_column_is_numeric(b->schema, trained));
    if (trained->role == LCS_COLUMN_LABEL)
        b->side[LCS_SIDE_LABEL] = c;
    if (trained->role == LCS_COLUMN_GROUP || trained->role == LCS_COLUMN_WEIGHT)
        b->side[trained->role == LCS_COLUMN_GROUP ? LCS_SIDE_GROUP : LCS_SIDE_WEIGHT] = c;
    if (trained->role == LCS_COLUMN_ONEHOT && column->gaps == LCS_GAPS_BUT_QUESTION &&
        lcs_names_find(&trained->levels, lcs_span_of("?")) == LCS_ABSENT)
        column->gaps = LCS_GAPS_USUAL;
}

lcs_status lcs_roles_match(lcs_binding *b, lcs_error *error) {
    const lcs_frame *frame = b->frame;
    const lcs_schema *schema = b->schema;
    if (!frame->width != !schema->columns)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s is %s, but the training file has %s; give both in one format",
                        frame->name, frame->format->title,
                        frame->width ? "bare features, as in LIBSVM text" : "a table's columns");
    if (!frame->width && !frame->open_ended && frame->bare_count != schema->features)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s: X has %zu columns and the training file %zu; give both the same ones",
                        frame->name, frame->bare_count, schema->features);
    b->order = b->site = LCS_ABSENT;
    for (size_t s = 0; s < LCS_SIDES; s++)
        b->side[s] = lcs_frame_side(frame, s);
    if (frame->width > 0)
        LCS_TRY(match_columns(b, error));
    for (size_t k = 0; k < schema->column_count; k++)
        if (b->source[k] != LCS_ABSENT)
            take_role(b, &schema->columns[k], b->source[k]);
    if (b->labels_optional)
        b->side[LCS_SIDE_GROUP] = b->side[LCS_SIDE_WEIGHT] = LCS_ABSENT;
    else if (b->side[LCS_SIDE_WEIGHT] == LCS_ABSENT && lcs_config_given(b->keys, "weight"))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s lacks the weights '%.200s', by which its rows are scored; add them",
                        frame->name, lcs_config_text(b->keys, "weight"));
    return LCS_OK;
}
