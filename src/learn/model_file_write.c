#include "learn/model_file.h"

#include <math.h>

static void add_key(lcs_text *json, const char *key) {
    lcs_text_printf(json, ",\n  \"%s\": ", key);
}

/* The weights and factors of unused features, which may be millions, take the short way. */
static void add_number(lcs_text *json, double number) {
    lcs_text_add(json, number == 0 ? "0" : number == 1 ? "1" : lcs_format_exact(number).text);
}

/* JSON has no NaN, so a figure that does not apply is left out. */
static void add_figure(lcs_text *json, const char *key, double number) {
    if (isfinite(number)) {
        add_key(json, key);
        add_number(json, number);
    }
}

static void add_numbers(lcs_text *json, const char *key, const double *numbers, size_t count) {
    add_key(json, key);
    lcs_text_add(json, "[");
    for (size_t j = 0; j < count; j++) {
        lcs_text_add(json, j ? ", " : "");
        add_number(json, numbers[j]);
    }
    lcs_text_add(json, "]");
}

static void add_name(lcs_text *json, const char *key, const char *name) {
    add_key(json, key);
    if (name)
        lcs_text_add_quoted(json, name);
    else
        lcs_text_add(json, "null");
}

static void add_flag(lcs_text *json, const char *key, bool flag) {
    add_key(json, key);
    lcs_text_add(json, flag ? "true" : "false");
}

static void add_column(lcs_text *json, const lcs_data_column *column) {
    lcs_text_add(json, "{\"name\": ");
    lcs_text_add_quoted(json, column->name);
    lcs_text_printf(json, ", \"role\": \"%s\"", lcs_column_role_name(column->role));
    for (size_t k = 0; k < column->levels.count; k++) {
        lcs_text_add(json, k ? ", " : ", \"levels\": [");
        lcs_text_add_quoted(json, column->levels.name[k]);
    }
    lcs_text_add(json, column->levels.count ? "]}" : "}");
}

static void add_schema(lcs_text *json, const lcs_schema *schema) {
    add_figure(json, "features", (double)schema->features);
    if (!schema->columns) {
        add_figure(json, "first_index", schema->first_index);
        return;
    }
    add_flag(json, "header", schema->named);
    add_name(json, "separator", (char[]){schema->separator, '\0'});
    add_name(json, "decimal", (char[]){schema->decimal_mark, '\0'});
    add_flag(json, "drop_missing", schema->drops_incomplete);
    add_key(json, "columns");
    for (size_t c = 0; c < schema->column_count; c++) {
        lcs_text_add(json, c ? ",\n    " : "[\n    ");
        add_column(json, &schema->columns[c]);
    }
    lcs_text_add(json, "\n  ]");
}

/* The scale is kept apart from the values, as folding it in would change the scores' last bits. */
static void add_support_row(lcs_text *json, lcs_row row, double coefficient) {
    lcs_text_printf(json, "{\"coefficient\": %s, \"scale\": %s", lcs_format_exact(coefficient).text,
                    lcs_format_exact(row.scale).text);
    row.scale = 1;
    if (row.layout == LCS_ROW_SPARSE) {
        lcs_text_add(json, ", \"index\": [");
        for (size_t k = 0; k < row.length; k++)
            lcs_text_printf(json, "%s%zu", k ? ", " : "", lcs_row_feature(&row, k));
        lcs_text_add(json, "]");
    }
    lcs_text_add(json, ", \"values\": [");
    /* Always 17 digits: a search for fewer would take a fair part of a shared fit's time. */
    for (size_t k = 0; k < row.length; k++)
        lcs_text_printf(json, "%s%.17g", k ? ", " : "", lcs_row_value(&row, k));
    lcs_text_add(json, "]}");
}

static void add_expansion(lcs_text *json, const lcs_model *model) {
    add_figure(json, "gamma", model->kernel.gamma);
    add_figure(json, "nu", model->kernel.nu);
    add_key(json, "support");
    lcs_text_add(json, "[");
    for (size_t j = 0, written = 0; j < model->support.count; j++) {
        if (model->coefficients[j] == 0)
            continue;
        lcs_text_add(json, written++ ? ",\n    " : "\n    ");
        add_support_row(json, model->support.row[j], model->coefficients[j]);
    }
    lcs_text_add(json, "\n  ]");
}

static void add_fit(lcs_text *json, const lcs_fit *fit, size_t rows, double accuracy) {
    add_figure(json, "status", fit->converged ? 1 : 2);
    add_flag(json, "converged", fit->converged);
    add_figure(json, "train_size", (double)rows);
    add_figure(json, "iterations", (double)fit->iterations);
    add_figure(json, "objective", fit->objective);
    add_figure(json, "gap", fit->gap);
    add_figure(json, "eta0", fit->eta0);
    add_figure(json, "weight_norm", fit->weight_norm);
    add_figure(json, "train_accuracy", fit->train_accuracy);
    add_figure(json, "accuracy", accuracy);
}

void lcs_model_write(const lcs_predictor *predictor, const lcs_fit *fit, size_t rows,
                     double accuracy, lcs_text *json) {
    const lcs_model *model = &predictor->model;
    const lcs_scaling *scaling = &predictor->scaling;
    lcs_text_printf(json, "{\n  \"format_version\": %d", LCS_MODEL_FORMAT);
    add_name(json, "learner", predictor->learner);
    add_fit(json, fit, rows, accuracy);
    add_name(json, "positive", predictor->classes.positive);
    add_name(json, "negative", predictor->classes.negative);
    add_schema(json, &predictor->schema);
    if (scaling->features > 0) {
        add_numbers(json, "shift", scaling->shift, scaling->features);
        add_numbers(json, "factor", scaling->factor, scaling->features);
    }
    add_flag(json, "normalize", predictor->normalize);
    add_figure(json, "b", model->b);
    if (model->w)
        add_numbers(json, "w", model->w, model->features);
    else
        add_expansion(json, model);
    lcs_text_add(json, "\n}\n");
}
