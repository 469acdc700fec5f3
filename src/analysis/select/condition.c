#include "analysis/select/condition.h"

#include <math.h>
#include <string.h>

#include "analysis/select/names.h"
#include "core/param.h"
#include "core/span.h"

enum {
    VALUES_LISTED = 40
};

static char *trimmed(const char *text, size_t length, lcs_pool *pool) {
    lcs_span kept = lcs_span_trimmed(text, text + length);
    return lcs_pool_printf(pool, "%.*s", (int)kept.length, kept.text);
}

lcs_status lcs_condition_parse(const char *text, lcs_pool *pool, lcs_condition *condition,
                               lcs_error *error) {
    size_t key_length = strcspn(text, "!<>=");
    const char *relation = text + key_length;
    size_t relation_length = !*relation ? 0 : relation[1] == '=' ? 2 : 1;
    const char *value = relation + relation_length;
    if (key_length == 0 || !*value || (*relation == '!' && relation_length == 1))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "'%s' is no condition; write one such as n=200, C=1,100, size=50..400, "
                        "'size<=400' or 'kind!=svm'",
                        text);
    *condition = (lcs_condition){.key = trimmed(text, key_length, pool),
                                 .value = trimmed(value, strlen(value), pool)};
    memcpy(condition->relation, relation, relation_length);
    LCS_TRY(lcs_pool_check(pool, error));
    condition->item_count = lcs_list_split(condition->value, pool, &condition->items);
    return lcs_pool_check(pool, error);
}

static bool is_ordering(const lcs_condition *condition) {
    return condition->relation[0] == '<' || condition->relation[0] == '>';
}

typedef struct {
    double low, high;
} span;

/* Coordinates keep 12 digits, so what is typed is rounded alike. Whole numbers may have more. */
static bool parse_bound(const char *text, size_t length, double *bound) {
    char copy[64] = "";
    if (length >= sizeof copy || !lcs_parse_number(memcpy(copy, text, length), bound))
        return false;
    if (*bound != floor(*bound))
        *bound = lcs_round_to_12_digits(*bound);
    return true;
}

static bool parse_span(const lcs_condition *condition, const char *item, span *wanted) {
    const char *dots = strstr(item, "..");
    if (dots)
        return !is_ordering(condition) && parse_bound(item, (size_t)(dots - item), &wanted->low) &&
               parse_bound(dots + 2, strlen(dots + 2), &wanted->high);
    double number;
    if (!parse_bound(item, strlen(item), &number))
        return false;
    bool strict = !condition->relation[1];
    *wanted = (span){number, number};
    if (condition->relation[0] == '<')
        *wanted = (span){-INFINITY, strict ? nextafter(number, -INFINITY) : number};
    if (condition->relation[0] == '>')
        *wanted = (span){strict ? nextafter(number, INFINITY) : number, INFINITY};
    return true;
}

static lcs_status fail_listing(const lcs_condition *condition, const char *item,
                               const lcs_coordinate *coordinate, size_t count, lcs_error *error) {
    size_t listed[VALUES_LISTED], listed_count = 0, i = 0;
    lcs_text values = {0};
    for (; i < count && listed_count < VALUES_LISTED; i++) {
        bool fresh = lcs_coordinate_applies(coordinate, i);
        for (size_t k = 0; k < listed_count; k++)
            fresh &= !lcs_coordinate_same(coordinate, listed[k], i);
        if (fresh) {
            lcs_text_add(&values, listed_count ? ", " : "");
            lcs_coordinate_write(coordinate, i, &values);
            listed[listed_count++] = i;
        }
    }
    lcs_error_set(error, "nothing has %s%s%s. Choose from: %s%s", condition->key,
                  is_ordering(condition) ? condition->relation : "=", item,
                  listed_count ? lcs_text_string(&values) : "(none has this key)",
                  i < count ? ", ..." : "");
    lcs_text_free(&values);
    return LCS_BAD_INPUT;
}

static lcs_status mark_item(const lcs_condition *condition, const char *item,
                            const lcs_coordinate *coordinate, size_t count, bool *marked,
                            lcs_error *error) {
    span wanted = {0};
    if (coordinate->numbers && !parse_span(condition, item, &wanted))
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s takes a number%s, not '%s'", condition->key,
                        is_ordering(condition) ? "" : " or a range such as 1..100", item);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        bool match = coordinate->numbers ? coordinate->numbers[i] >= wanted.low &&
                                               coordinate->numbers[i] <= wanted.high
                                         : strcmp(coordinate->texts[i], item) == 0 ||
                                               strcmp(coordinate->texts[i], condition->value) == 0;
        marked[i] |= match;
        any |= match;
    }
    return any ? LCS_OK : fail_listing(condition, item, coordinate, count, error);
}

lcs_status lcs_condition_apply(const lcs_condition *condition, const lcs_coordinate *coordinate,
                               size_t count, bool *keep, lcs_error *error) {
    if (is_ordering(condition) && (!coordinate->numbers || condition->item_count != 1))
        return LCS_FAIL(error, LCS_BAD_INPUT,
                        "%s%s%s must compare a number with one number; use =", condition->key,
                        condition->relation, condition->value);
    lcs_pool pool = {0};
    bool *marked = LCS_NEW(&pool, bool, count);
    if (!marked)
        return lcs_out_of_memory(error);
    lcs_status status = LCS_OK;
    for (size_t k = 0; k < condition->item_count && status == LCS_OK; k++)
        status = mark_item(condition, condition->items[k], coordinate, count, marked, error);
    for (size_t i = 0; i < count; i++)
        keep[i] &= marked[i] != lcs_condition_negated(condition);
    lcs_pool_free(&pool);
    return status;
}
