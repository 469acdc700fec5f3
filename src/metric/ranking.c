#include "metric/ranking.h"

#include "core/sort.h"

/* `room` holds three numbers for each row, and one more; `keyed` two items. */
static lcs_ranked rank(lcs_rows rows, size_t wanted, bool positive, const double *scores,
                       size_t stride, double *room, lcs_keyed *keyed) {
    lcs_ranked ranked = {room, room + 2 * rows.count, room + rows.count, 0};
    for (uint32_t i = 0; i < rows.count; i++) {
        keyed[ranked.count] = (lcs_keyed){lcs_key_of(scores[i * stride]), i};
        ranked.count += (lcs_row_class(&rows.row[i]) == wanted) == positive;
    }
    const lcs_keyed *sorted = lcs_sort_keyed(keyed, keyed + ranked.count, ranked.count);
    ranked.weight_from[ranked.count] = 0;
    for (size_t i = ranked.count; i-- > 0;) {
        ranked.scores[i] = lcs_number_of_key(sorted[i].key);
        ranked.rows[i] = sorted[i].item;
        ranked.weight_from[i] = rows.row[sorted[i].item].weight + ranked.weight_from[i + 1];
    }
    return ranked;
}

lcs_status lcs_mean_over_rankings(double (*measure)(lcs_class_ranking ranking),
                                  const lcs_evaluation *e, double *value, lcs_error *error) {
    lcs_pool pool = {0};
    size_t side = 3 * e->rows.count + 1;
    double *room = LCS_NEW(&pool, double, (2 * side)), sum = 0, counted = 0;
    lcs_keyed *keyed = LCS_NEW(&pool, lcs_keyed, 2 * e->rows.count);
    if (pool.failed) {
        lcs_pool_free(&pool);
        return lcs_out_of_memory(error);
    }
    size_t classes = e->model->classes, width = lcs_scores_per_row(classes);
    for (size_t own = classes - width; own < classes; own++)
        counted += !e->confusion.of[own].left_out;
    for (size_t k = 0; k < width; k++) {
        size_t own = classes - width + k;
        if (e->confusion.of[own].left_out)
            continue;
        const double *scores = e->predictions.scores + k;
        lcs_class_ranking r = {rank(e->rows, own, true, scores, width, room, keyed),
                               rank(e->rows, own, false, scores, width, room + side, keyed),
                               e->row_values ? e->row_values->of : NULL,
                               lcs_confusion_total(e->confusion) / counted};
        sum += measure(r);
        /* A row of the rarer side that is ranked as if by chance. */
        lcs_row_value_allow(e,
                            r.scale / 2 / fmin(*r.positive.weight_from, *r.negative.weight_from));
    }
    *value = sum / counted;
    lcs_pool_free(&pool);
    return LCS_OK;
}
