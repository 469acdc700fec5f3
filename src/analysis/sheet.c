#include "analysis/sheet.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/markup.h"

typedef struct {
    double number;
    size_t string; /* its place in the table's strings, or NO_STRING */
} cell;

static const size_t NO_STRING = SIZE_MAX, CAPTION_WIDTH = 100;

static void add_cell(lcs_sheet *table, cell added) {
    lcs_text_append(&table->cells, (const char *)&added, sizeof added);
}

void lcs_sheet_number(lcs_sheet *table, double number) {
    add_cell(table, (cell){number, NO_STRING});
}

void lcs_sheet_text(lcs_sheet *table, const char *text) {
    add_cell(table, (cell){NAN, text ? table->strings.length : NO_STRING});
    if (text)
        lcs_text_append(&table->strings, text, strlen(text) + 1);
}

void lcs_sheet_take(lcs_sheet *table, lcs_text *text) {
    lcs_sheet_text(table, lcs_text_string(text));
    table->strings.failed |= text->failed;
    lcs_text_free(text);
}

void lcs_sheet_numbers(lcs_sheet *table, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        lcs_sheet_number(table, numbers[i]);
}

void lcs_sheet_printf(lcs_sheet *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) {
        table->strings.failed = true;
    } else {
        lcs_sheet_text(table, text);
        free(text);
    }
    va_end(arguments);
}

size_t lcs_sheet_rows(const lcs_sheet *table) {
    return table->cells.length / sizeof(cell) / table->column_count;
}

static cell cell_at(const lcs_sheet *table, size_t row, size_t column) {
    cell found;
    memcpy(&found, table->cells.data + (row * table->column_count + column) * sizeof found,
           sizeof found);
    return found;
}

lcs_short_text lcs_format_styled(double number, lcs_style style) {
    lcs_short_text out = {""};
    if (isnan(number))
        return out;
    if (style == LCS_AS_PERCENT && fabs(number) < 1e9)
        snprintf(out.text, sizeof out.text, "%.2f", 100 * number);
    else if ((style == LCS_AS_HUNDREDTHS || style == LCS_AS_THOUSANDTHS) && fabs(number) < 1e9)
        snprintf(out.text, sizeof out.text, "%.*f", style == LCS_AS_HUNDREDTHS ? 2 : 3, number);
    else if (style == LCS_AS_CHANCE)
        snprintf(out.text, sizeof out.text, "%.2g", number);
    else if (fabs(number) < 1e15 &&
             (style == LCS_AS_WHOLE || number == floor(number) || fabs(number) >= 1000))
        snprintf(out.text, sizeof out.text, "%.0f", number);
    else
        snprintf(out.text, sizeof out.text, "%.4g", number);
    if (!out.text[strspn(out.text, "-0.")] && out.text[0] == '-')
        memmove(out.text, out.text + 1, strlen(out.text));
    return out;
}

static void render_csv(const lcs_sheet *table, lcs_text *out) {
    for (size_t line = 0; line <= lcs_sheet_rows(table); line++) {
        const char *separator = "";
        for (size_t c = 0; c < table->column_count; c++) {
            if (!table->columns[c].name)
                continue;
            lcs_text_add(out, separator);
            separator = ",";
            if (line == 0) {
                lcs_text_add_csv(out, table->columns[c].name);
                continue;
            }
            cell value = cell_at(table, line - 1, c);
            if (value.string == NO_STRING)
                lcs_text_add_csv_number(out, value.number);
            else
                lcs_text_add_csv(out, table->strings.data + value.string);
        }
        lcs_text_add(out, "\n");
    }
}

/* What people see on a line, line 0 being the headings. It lasts until `scratch` is used again. */
static const char *shown(const lcs_sheet *table, size_t line, size_t column, lcs_text *scratch) {
    scratch->length = 0;
    if (line == 0) {
        lcs_text_add_printable(scratch, table->columns[column].heading);
    } else {
        cell value = cell_at(table, line - 1, column);
        if (value.string == NO_STRING)
            lcs_text_add(scratch,
                         lcs_format_styled(value.number, table->columns[column].style).text);
        else
            lcs_text_add_printable(scratch, table->strings.data + value.string);
    }
    return scratch->length ? scratch->data : "";
}

/* 0 for a column that people do not see. */
static size_t column_width(const lcs_sheet *table, size_t column, lcs_text *scratch) {
    size_t width = 0;
    if (table->columns[column].style == LCS_AS_SECTION)
        return 0;
    for (size_t line = 1; table->columns[column].heading && line <= lcs_sheet_rows(table); line++) {
        size_t own = lcs_string_width(shown(table, line, column, scratch));
        width = LCS_MAX(width, own);
    }
    size_t heading = width ? lcs_string_width(table->columns[column].heading) : 0;
    return LCS_MAX(width, heading);
}

static void render_aligned_line(const lcs_sheet *table, size_t line, const size_t *widths,
                                lcs_text *scratch, lcs_text *out) {
    size_t owed = 0; /* spaces, held back so that no line ends in them */
    for (size_t c = 0; c < table->column_count; c++) {
        if (!widths[c])
            continue;
        const char *text = shown(table, line, c, scratch);
        size_t padding = widths[c] - lcs_string_width(text);
        size_t before = table->columns[c].style == LCS_AS_TEXT ? 0 : padding;
        owed += before;
        if (*text) {
            lcs_text_printf(out, "%*s%s", (int)owed, "", text);
            owed = 0;
        }
        owed += padding - before + 2;
    }
    lcs_text_add(out, "\n");
}

static void render_html_line(const lcs_sheet *table, size_t line, const size_t *widths,
                             lcs_text *scratch, lcs_text *out) {
    const char *tag = line ? "td" : "th";
    lcs_text_add(out, "<tr>");
    for (size_t c = 0; c < table->column_count; c++) {
        if (!widths[c])
            continue;
        lcs_text_printf(out, "<%s%s>", tag,
                        table->columns[c].style == LCS_AS_TEXT ? "" : " class=\"number\"");
        lcs_text_add_html(out, shown(table, line, c, scratch));
        lcs_text_printf(out, "</%s>", tag);
    }
    lcs_text_add(out, "</tr>\n");
}

static void render_latex_line(const lcs_sheet *table, size_t line, const size_t *widths,
                              lcs_text *scratch, lcs_text *out) {
    const char *separator = "";
    for (size_t c = 0; c < table->column_count; c++) {
        if (!widths[c])
            continue;
        lcs_text_add(out, separator);
        separator = " & ";
        lcs_text_add_latex(out, shown(table, line, c, scratch),
                           line > 0 && table->columns[c].style != LCS_AS_TEXT);
    }
    lcs_text_add(out, line ? " \\\\\n" : " \\\\\n\\hline\n");
}

/* The title of the section that starts at this line, or NULL. */
static const char *section_at(const lcs_sheet *table, size_t line) {
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].style != LCS_AS_SECTION)
            continue;
        const char *title = table->strings.data + cell_at(table, line - 1, c).string;
        bool same =
            line > 1 && !strcmp(title, table->strings.data + cell_at(table, line - 2, c).string);
        return same ? NULL : title;
    }
    return NULL;
}

static void render_latex(const lcs_sheet *table, const size_t *widths, lcs_text *scratch,
                         lcs_text *out) {
    size_t columns = 0;
    lcs_text_add(out, "\\begin{tabular}{");
    for (size_t c = 0; c < table->column_count; c++) {
        columns += widths[c] > 0;
        lcs_text_add(out, !widths[c] ? "" : table->columns[c].style == LCS_AS_TEXT ? "l" : "r");
    }
    lcs_text_add(out, "}\n\\hline\n");
    for (size_t line = 0; line <= lcs_sheet_rows(table); line++) {
        const char *title = line ? section_at(table, line) : NULL;
        if (title) {
            lcs_text_printf(out, "\\multicolumn{%zu}{l}{\\emph{", columns);
            lcs_text_add_latex(out, title, false);
            lcs_text_add(out, "}} \\\\\n");
        }
        render_latex_line(table, line, widths, scratch, out);
    }
    lcs_text_add(out, "\\hline\n\\end{tabular}\n");
}

/* Each section repeats the headings. */
static void render_for_screen(const lcs_sheet *table, bool html, const size_t *widths,
                              lcs_text *scratch, lcs_text *out) {
    lcs_text_add(out, html ? "<table>\n" : "");
    for (size_t line = 1; line <= lcs_sheet_rows(table); line++) {
        const char *title = section_at(table, line);
        if (title && html)
            lcs_text_printf(out, "<tr class=\"section\"><th colspan=\"%zu\">", table->column_count);
        if (title) {
            lcs_text_add(out, html ? "" : "\n");
            (html ? lcs_text_add_html : lcs_text_add_printable)(out, title);
            lcs_text_add(out, html ? "</th></tr>\n" : "\n");
        }
        if (title || line == 1)
            (html ? render_html_line : render_aligned_line)(table, 0, widths, scratch, out);
        (html ? render_html_line : render_aligned_line)(table, line, widths, scratch, out);
    }
    lcs_text_add(out, html ? "</table>\n" : "");
}

static void render_for_people(const lcs_sheet *table, lcs_sheet_format format, lcs_text *out) {
    size_t *widths = calloc(table->column_count, sizeof *widths);
    if (!widths) {
        out->failed = true;
        return;
    }
    lcs_text scratch = {0};
    for (size_t c = 0; c < table->column_count; c++)
        widths[c] = column_width(table, c, &scratch);
    if (format == LCS_LATEX)
        render_latex(table, widths, &scratch, out);
    else
        render_for_screen(table, format == LCS_HTML, widths, &scratch, out);
    out->failed |= scratch.failed;
    lcs_text_free(&scratch);
    free(widths);
}

void lcs_sheet_render(lcs_sheet *table, lcs_sheet_format format, lcs_text *out) {
    if (table->cells.failed || table->strings.failed)
        out->failed = true;
    else if (format == LCS_CSV)
        render_csv(table, out);
    else if (lcs_sheet_rows(table) > 0)
        render_for_people(table, format, out);
    lcs_sheet_free(table);
}

lcs_status lcs_sheet_print(lcs_sheet *table, lcs_sheet_format format, FILE *file,
                           lcs_error *error) {
    lcs_text text = {0};
    lcs_sheet_render(table, format, &text);
    return lcs_text_print(&text, file, error);
}

void lcs_sheet_free(lcs_sheet *table) {
    lcs_text_free(&table->cells);
    lcs_text_free(&table->strings);
}

lcs_status lcs_text_print(lcs_text *text, FILE *file, lcs_error *error) {
    bool failed = text->failed;
    if (!failed)
        fwrite(lcs_text_string(text), 1, text->length, file);
    lcs_text_free(text);
    return failed ? lcs_out_of_memory(error) : LCS_OK;
}

void lcs_caption(lcs_sheet_format format, lcs_text *out, const char *text_format, ...) {
    char caption[4096];
    va_list arguments;
    va_start(arguments, text_format);
    vsnprintf(caption, sizeof caption, text_format, arguments);
    va_end(arguments);
    if (format == LCS_HTML) {
        lcs_text_add(out, "<p>");
        lcs_text_add_html(out, caption);
        lcs_text_add(out, "</p>\n");
    } else if (format == LCS_LATEX) {
        lcs_text_add(out, "% ");
        lcs_text_add_printable(out, caption);
        lcs_text_add(out, "\n");
    } else if (format == LCS_ALIGNED) {
        lcs_text_add_wrapped(out, caption, CAPTION_WIDTH);
        lcs_text_add(out, "\n");
    }
}
