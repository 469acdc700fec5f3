/* How predictions turned out, class by class. Every accuracy in the program comes from here. */
#ifndef LCS_MODEL_CONFUSION_H
#define LCS_MODEL_CONFUSION_H

#include "model/model.h"

/* Counts of rows, or their chances. */
typedef struct {
    double hits, misses; /* rows of this class that were given it, and that were not */
    double false_alarms; /* rows of other classes that were given it */
    bool left_out;       /* of means over classes */
} lcs_class_outcomes;

typedef struct {
    size_t classes;
    lcs_class_outcomes *of;
} lcs_confusion;

static inline void lcs_confusion_add(lcs_confusion confusion, size_t actual, size_t predicted,
                                     double weight) {
    /* Without a branch, which chance would keep mispredicting. */
    const double of_outcome[] = {0, weight};
    double hit = of_outcome[actual == predicted], miss = weight - hit;
    confusion.of[actual].hits += hit;
    confusion.of[actual].misses += miss;
    confusion.of[predicted].false_alarms += miss;
}

/* Rows without a label are left out. */
lcs_status lcs_confusion_count(lcs_rows rows, const lcs_predictions *predictions, size_t classes,
                               lcs_pool *pool, lcs_confusion *confusion, lcs_error *error);

double lcs_confusion_hits(lcs_confusion confusion);
double lcs_confusion_total(lcs_confusion confusion);
double lcs_confusion_accuracy(lcs_confusion confusion);

#endif
