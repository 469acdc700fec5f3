/* A learner of your own: the averaged perceptron. With lcsweep installed,
 *
 *     cc perceptron.c $(pkg-config --cflags --libs lcsweep) -o perceptron
 *     mpirun ./perceptron run perceptron.yaml -o perceptron.h5
 *
 * The program is all of lcsweep, with one more learner. */
#include <lcsweep.h>
#include <stdio.h>
#include <stdlib.h>

static lcs_status fit(lcs_lesson *lesson, lcs_solution *solution, lcs_error *error) {
    const lcs_data *data = lcs_lesson_data(lesson);
    size_t rows = lcs_data_count(data), steps = rows * (size_t)lcs_lesson_key(lesson, "epochs");
    double *w = calloc(lcs_data_features(data), sizeof *w), b = 0;
    if (!w) {
        snprintf(error->message, sizeof error->message, "no memory for the weights");
        return LCS_NO_MEMORY;
    }
    for (size_t step = 0; step < steps && !lcs_lesson_cancelled(lesson); step++) {
        size_t row = step % rows;
        double label = lcs_data_label(data, row);
        if (label * (lcs_data_dot(data, row, w) + b) > 0)
            continue;
        lcs_data_add(data, row, label, w);
        b += label;
        /* An update counts in the average for as many steps as remain. */
        double share = (double)(steps - step) / (double)steps;
        lcs_data_add(data, row, share * label, solution->w);
        solution->b += share * label;
    }
    free(w);
    return lcs_lesson_cancelled(lesson) ? LCS_STOPPED : LCS_OK;
}

static const lcs_key keys[] = {
    {.name = "epochs", .help = "passes over the rows", .initial = 5, .min = 1, .whole = true},
    {0},
};

static const lcs_custom_learner perceptron = {
    .name = "perceptron",
    .help = "the averaged perceptron",
    .keys = keys,
    .fit = fit,
};

int main(int argc, char **argv) {
    lcs_error error;
    if (lcs_register_learner(&perceptron, &error) != LCS_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return lcs_main(argc, argv);
}
