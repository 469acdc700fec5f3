#include "data/read/reader.h"

#include "data/decimal.h"
#include "data/limits.h"

enum {
    VOTES = 20,
    MOST_BYTES_SEARCHED = 1 << 24
};

static bool starts_pair(const char *at) {
    size_t digits = strspn(at, "0123456789");
    return (digits > 0 && at[digits] == ':') || strncmp(at, "qid:", 4) == 0;
}

/* +1 for CSV, -1 for LIBSVM text, 0 for a line that could be either. */
static int vote(const char *line) {
    line += strspn(line, " \t");
    size_t first = strcspn(line, " \t\n#");
    const char *second = line + first + strspn(line + first, " \t");
    bool separated = strcspn(line, ",;|\" \t\n") < first;
    if (*second == '\n' || *second == '#')
        return separated ? !starts_pair(line) : -starts_pair(line);
    /* A date and a time of day look like a label and a pair, but for the label's dashes. */
    bool numeric = strspn(line, "+-") + strspn(line + strspn(line, "+-"), "0123456789.,") == first;
    const char *end = lcs_decimal_scan(line, '.', &(double){0});
    bool label = numeric || end == line + first || (!end && !separated) || starts_pair(line);
    return label && starts_pair(second) ? -1 : 1;
}

lcs_status lcs_guess_format(lcs_lines *lines, bool *is_csv, lcs_error *error) {
    int votes = 0, balance = 0;
    for (size_t at = 0; votes < VOTES && at < MOST_BYTES_SEARCHED;) {
        if (at == lines->block.length)
            LCS_TRY(lcs_lines_extend(lines, error));
        if (at == lines->block.length)
            break;
        int cast = vote(lines->block.data + at);
        votes += cast != 0;
        balance += cast;
        at = (size_t)(lcs_line_end(lines->block.data + at) + 1 - lines->block.data);
    }
    if (votes > 0)
        *is_csv = balance > 0;
    return LCS_OK;
}

bool lcs_span_is_missing(lcs_span text) {
    static const char *const marks[] = {
        "",     "?",   ".",      "na",    "n/a",     "nan",     "-nan",  "null",   "<na>", "\\N",
        "#n/a", "#nv", "#null!", "#num!", "#value!", "#div/0!", "#ref!", "#name?", NULL};
    return lcs_span_is_among(text, marks);
}

lcs_status lcs_reader_label(lcs_reader *reader, lcs_span text, uint32_t *label, lcs_error *error) {
    lcs_dataset *dataset = reader->dataset;
    *label = (uint32_t)lcs_names_add(&dataset->labels, text, &dataset->pool);
    if (dataset->labels.count > LCS_MAX_LABELS)
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "more different labels than the limit of %d; labels must name classes, "
                        "not measure something",
                        LCS_MAX_LABELS);
    return lcs_pool_check(&dataset->pool, error);
}

lcs_status lcs_reader_blame(const lcs_reader *reader, size_t line, lcs_status status,
                            lcs_error *error) {
    if (status == LCS_BAD_INPUT)
        lcs_error_prefix(error, "%s:%zu: ", reader->lines.name, line);
    return status;
}
