#include "inspect/inspect.h"
#include "cli/analysis.h"

static lcs_status save_picture(const lcs_args *args, const lcs_inspection *inspection,
                               lcs_error *error) {
    lcs_figure figure = lcs_figure_start();
    figure.title = lcs_args_text(args, "title");
    figure.caption = lcs_args_text(args, "caption");
    lcs_status status = lcs_inspection_picture(inspection, &figure, error);
    if (status == LCS_OK)
        status = lcs_figure_save(&figure, lcs_args_text(args, "output"), error);
    lcs_figure_free(&figure);
    return status;
}

static lcs_status inspect(const lcs_args *args, lcs_query *query, lcs_text *out, lcs_error *error) {
    size_t first;
    if (lcs_args_has(args, "output"))
        LCS_TRY(
            lcs_image_check_output(lcs_args_text(args, "output"), &(lcs_image_format){0}, error));
    LCS_TRY(lcs_args_choice(args, "table", LCS_CHOICES("fits", "angles", "clusters", "canyon"),
                            &first, error));
    lcs_sheet_format format = lcs_args_format(args);
    size_t end = format == LCS_CSV || lcs_args_has(args, "table") ? first + 1 : LCS_INSPECT_TABLES;
    lcs_inspection *inspection = LCS_NEW(args->pool, lcs_inspection, 1);
    LCS_TRY(lcs_pool_check(args->pool, error));
    lcs_status status =
        lcs_inspection_open(query, lcs_args_has(args, "run-code"), inspection, error);
    for (size_t table = first; status == LCS_OK && table < end; table++)
        lcs_inspection_write(inspection, (lcs_inspect_table)table, format, out);
    if (status == LCS_OK && lcs_args_has(args, "output"))
        status = save_picture(args, inspection, error);
    lcs_inspection_close(inspection);
    return status;
}

const lcs_command lcs_inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "refit a few cells and look at their hypotheses",
    .details =
        "Fits up to 12 cells again, and gives the angles between their weight vectors, their "
        "accuracy on each cluster of a mixture, and the cosines of w with the differences of "
        "the 20 closest pairs of rows that have opposite labels.\n"
        "If more cells are picked, it takes the first shuffle, then the first seed, then the "
        "largest size. A sweep's data files must be where they were, and unchanged.",
    .example = "inspect demo.h5 --where seed=0 --where shuffle=0 --where size=500",
    .options =
        (const lcs_option[]){
            LCS_WHERE_OPTION,
            {.name = "table",
             .value = "WHICH",
             .help = "only one of fits (the default for CSV), angles, clusters and canyon"},
            {.name = "output",
             .letter = 'o',
             .value = "OUT",
             .help = "with two or three features, draw the rows and boundaries to an .svg, .png or "
                     ".pdf file"},
            {.name = "title", .value = "TEXT", .help = "above the picture"},
            {.name = "caption", .value = "TEXT", .help = "below it"},
            {.name = "run-code",
             .help = "refit python learners too, which runs the code that FILE names"},
            LCS_CSV_OPTION,
            {0}},
    .analyse = inspect};
