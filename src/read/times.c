#include "read/times.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/locale.h"

enum {
    LONGEST = 64,
    WORDS_TRIED = 20,
    DAY_FIRST = 0,
    MONTH_FIRST
};

static const char *const orders[] = {"dmy", "mdy"};

/* In English and its neighbours, by the start of the name. */
static size_t month_named(const char *word) {
    static const char *const starts[12][6] = {{"jan", "ene", "gen", "jän"},
                                              {"feb", "fév", "fev"},
                                              {"mar", "mär", "mrz", "maa", "mrt"},
                                              {"apr", "avr", "abr"},
                                              {"may", "mai", "mag", "mei"},
                                              {"jun", "juin", "giu"},
                                              {"jul", "juil", "lug"},
                                              {"aug", "aoû", "ago"},
                                              {"sep", "set"},
                                              {"oct", "okt", "ott", "out"},
                                              {"nov"},
                                              {"dec", "déc", "dez", "dic"}};
    for (size_t m = 0; m < 12; m++)
        for (const char *const *start = starts[m]; *start; start++)
            if (lcs_span_is_word((lcs_span){word, strnlen(word, strlen(*start))}, *start))
                return m + 1;
    return 0;
}

/* Writes a month's name as <5>, which spares the formats its language and its punctuation. */
static void number_month(char *text) {
    for (char *word = text, *end; *word; word = end + (end == word)) {
        for (end = word; (unsigned char)*end >= 'A';)
            end++;
        size_t month = end - word >= 3 ? month_named(word) : 0;
        if (month == 0)
            continue;
        char rest[LONGEST + 1];
        snprintf(rest, sizeof rest, "%s", end + strspn(end, "-/., "));
        while (word > text && strchr("-/., ", word[-1]))
            word--;
        snprintf(word, (size_t)(text + LONGEST + 2 - word), "<%zu>%s", month, rest);
        return;
    }
}

static const char *scan_date(const char *text, size_t order, struct tm *date) {
    static const char *const formats[][2] = {{"%Y-%m-%d"},
                                             {"%d/%m/%Y", "%m/%d/%Y"},
                                             {"%d.%m.%Y"},
                                             {"%Y/%m/%d"},
                                             {"%d-%m-%Y", "%m-%d-%Y"},
                                             {"%Y. %m. %d"},
                                             {"%d/%m/%y", "%m/%d/%y"},
                                             {"%d-%m-%y", "%m-%d-%y"},
                                             {"%d.%m.%y"},
                                             {"%d<%m>%Y"},
                                             {"%d<%m>%y"},
                                             {"%d de<%m>de %Y"},
                                             {"<%m>%d, %Y"},
                                             {"<%m>%Y"},
                                             {"<%m>%d %Y"},
                                             {"%Y<%m>%d"},
                                             {"%Y年%m月%d日"},
                                             {"%Y-%m"}};
    for (size_t k = 0; k < LCS_LENGTH(formats); k++) {
        const char *format = formats[k][formats[k][1] ? order : 0];
        *date = (struct tm){.tm_mday = 1};
        const char *end = strptime(text, format, date);
        /* 1.2.10 is a version, and 2010-11 may be a season. */
        bool is_short = end && end - text < (strchr(format, 'd') ? 8 : 7) && !strpbrk(format, "/<");
        if (end && !is_short && (!*end || strchr("T ,:", *end)) && date->tm_year > 1500 - 1900 &&
            date->tm_year < 2300 - 1900)
            return end + strspn(end, "T ,:");
    }
    return NULL;
}

/* Seconds from midnight in UTC, or NaN. */
static double scan_clock(const char *text) {
    static const char *const formats[] = {"%H:%M:%S", "%H:%M", "%H"};
    struct tm clock = {0}, zone = {0};
    const char *end = NULL;
    size_t k = 0;
    while (k < LCS_LENGTH(formats) && !(end = strptime(text, formats[k], &clock)))
        k++;
    if (!end || (k < 2 && end[-2] == ':'))
        return NAN;
    double fraction = 0, digit = 1;
    if (k == 0 && (*end == '.' || *end == ','))
        for (end++; lcs_is_digit(*end); end++)
            fraction += (*end - '0') * (digit /= 10);
    end += strspn(end, " ");
    bool is_pm = strncasecmp(end, "pm", 2) == 0, has_half = is_pm || !strncasecmp(end, "am", 2);
    if (has_half ? clock.tm_hour > 12 : k == 2)
        return NAN;
    clock.tm_hour = has_half ? clock.tm_hour % 12 + 12 * is_pm : clock.tm_hour;
    end += has_half ? 2 + strspn(end + 2, " ") : 0;
    end += strncmp(end, "UTC", 3) == 0 || strncmp(end, "GMT", 3) == 0 ? 3 : 0;
    if (*end && (!(end = strptime(end, "%z", &zone)) || *end))
        return NAN;
    return 3600 * clock.tm_hour + 60 * clock.tm_min + clock.tm_sec + fraction -
           (double)zone.tm_gmtoff;
}

static double parse(lcs_span field, size_t order) {
    char text[LONGEST + 2] = "";
    if (field.length > LONGEST)
        return NAN;
    struct tm date = {0};
    char *start = strptime(memcpy(text, field.text, field.length), "%a", &date);
    if (start)
        memmove(text, start + strspn(start, ", "), strlen(start + strspn(start, ", ")) + 1);
    number_month(text);
    const char *rest = scan_date(text, order, &date);
    if (!rest)
        return strpbrk(text, "+-") ? NAN : scan_clock(text); /* 09:00-10:00 has no zone */
    int day = date.tm_mday;
    double midnight = (double)timegm(&date);
    return date.tm_mday != day ? NAN : midnight + (*rest ? scan_clock(rest) : 0);
}

typedef struct {
    size_t filled, neither, unread[2];
    size_t differing,
        numeric; /* a row that reads both ways, and one with a number; or LCS_ABSENT */
    double (*seconds)[2];
} census;

static void take_census(const lcs_frame *frame, size_t c, census *all) {
    for (size_t row = 0; row < frame->cells.rows; row++) {
        lcs_cell cell = lcs_frame_cell(frame, row, c);
        lcs_span field = lcs_frame_text(frame, row, c, cell);
        double *own = all->seconds[row];
        own[DAY_FIRST] = own[MONTH_FIRST] = NAN;
        if (lcs_frame_word_is_gap(frame, c, field))
            continue;
        own[DAY_FIRST] = parse(field, DAY_FIRST);
        bool year_first = field.length > 4 && field.text[4] == '-' && lcs_is_digit(field.text[2]) &&
                          lcs_is_digit(field.text[1]);
        own[MONTH_FIRST] = year_first ? own[DAY_FIRST] : parse(field, MONTH_FIRST);
        all->filled++;
        all->numeric = isnan(cell) ? all->numeric : LCS_MIN(all->numeric, row);
        all->neither += isnan(own[DAY_FIRST]) && isnan(own[MONTH_FIRST]);
        for (size_t order = 0; order < 2; order++)
            all->unread[order] += isnan(own[order]) != 0;
        if (all->differing == LCS_ABSENT && fabs(own[DAY_FIRST] - own[MONTH_FIRST]) > 0)
            all->differing = row;
    }
}

static void convert(lcs_frame *frame, size_t c, const census *all, const char *order,
                    const char *usual) {
    lcs_frame_column *column = &frame->columns[c];
    if (!order && all->unread[DAY_FIRST] != all->unread[MONTH_FIRST])
        order = orders[all->unread[MONTH_FIRST] < all->unread[DAY_FIRST]];
    column->notation = order ? order : usual;
    if (!column->notation && all->differing != LCS_ABSENT) {
        size_t row = all->differing;
        lcs_span field = lcs_frame_text(frame, row, c, lcs_frame_cell(frame, row, c));
        column->doubt = lcs_pool_printf(
            &frame->pool,
            "holds '%.*s' %s, whose day or month may come first; set dates to dmy or mdy",
            LCS_SHOWN(field), lcs_frame_place(frame, row).text);
    }
    if (all->numeric != LCS_ABSENT)
        column->doubt = lcs_pool_printf(
            &frame->pool,
            "holds a number among its times %s; write it as they are, or list it in na",
            lcs_frame_place(frame, all->numeric).text);
    bool month_first = column->notation && strcmp(column->notation, orders[MONTH_FIRST]) == 0;
    for (size_t row = 0; row < frame->cells.rows; row++)
        if (!isnan(all->seconds[row][month_first]))
            lcs_frame_replace(frame, row, c, all->seconds[row][month_first]);
    column->type = LCS_FEATURE_TIME;
}

void lcs_read_times(lcs_frame *frame, size_t c, const char *order, const char *usual,
                    bool must_be) {
    const lcs_frame_column *column = &frame->columns[c];
    if (column->has_numbers && (column->declared || column->words.count == 0))
        return;
    locale_t earlier = lcs_locale_enter();
    bool likely = must_be;
    for (size_t k = 0; !likely && k < LCS_MIN(column->words.count, (size_t)WORDS_TRIED); k++)
        for (size_t own = 0; own < 2; own++)
            likely |= !isnan(parse(lcs_span_of(column->words.name[k]), own));
    census all = {.differing = LCS_ABSENT,
                  .numeric = LCS_ABSENT,
                  .seconds = likely ? calloc(frame->cells.rows, sizeof *all.seconds) : NULL};
    frame->pool.failed |= likely && !all.seconds;
    if (all.seconds)
        take_census(frame, c, &all);
    /* The few that are no times stay words, and are named when the column is used. */
    if (all.seconds && (must_be || (all.filled > 0 && 20 * all.neither <= all.filled)))
        convert(frame, c, &all, order, usual);
    free(all.seconds);
    lcs_locale_leave(earlier);
}
