#include "model/panel.h"

lcs_panel lcs_panel_new(size_t features, lcs_pool *pool) {
    return (lcs_panel){features, LCS_NEW(pool, lcs_lanes, features),
                       LCS_NEW(pool, double, (LCS_PANEL_ROWS * features))};
}

void lcs_panel_hold(const lcs_panel *panel, const lcs_row *const *rows, size_t count) {
    size_t features = panel->features;
    const double *values[LCS_PANEL_ROWS];
    double scales[LCS_PANEL_ROWS];
    for (size_t lane = 0; lane < LCS_PANEL_ROWS; lane++) {
        const lcs_row *row = rows[lane < count ? lane : 0];
        values[lane] = row->values;
        scales[lane] = row->scale;
        if (row->layout == LCS_ROW_DOUBLE && row->length >= features)
            continue;
        double *own = panel->written_out + (lane < count ? lane : 0) * features;
        if (lane < count) {
            lcs_row seen = lcs_row_within(*row, features);
            lcs_row_expand(&seen, 1, own, features);
        }
        values[lane] = own;
        scales[lane] = 1;
    }
    lcs_lane_loops_current()->hold(values, scales, features, panel->lines);
}
