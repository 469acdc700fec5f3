#include "analysis/report/prose.h"

#include "analysis/markup.h"

enum {
    MOST_NAMES = 5 /* in one sentence */
};

lcs_estimate_text lcs_prose_points(const lcs_prose *prose, double difference) {
    return lcs_format_estimate((lcs_estimate){difference, NAN, NAN}, prose->query->quantity.style,
                               " points");
}

bool lcs_prose_next(lcs_prose *prose, size_t index, size_t count) {
    if (index == MOST_NAMES && count > MOST_NAMES + 1)
        lcs_say(prose, " and %zu more", count - MOST_NAMES);
    if (index >= MOST_NAMES && count > MOST_NAMES + 1)
        return false;
    lcs_say(prose, "%s", index == 0 ? "" : index + 1 == count ? " and " : ", ");
    return true;
}

void lcs_prose_end(lcs_prose *prose, const char *opening_tags, const char *closing_tags) {
    lcs_text_add(prose->out, opening_tags);
    lcs_text_add_html(prose->out, lcs_text_string(&prose->item));
    lcs_text_add(prose->out, closing_tags);
    prose->out->failed |= prose->item.failed;
    lcs_text_free(&prose->item);
}

void lcs_prose_end_item(lcs_prose *prose, const char *heading) {
    if (prose->item.length == 0)
        return;
    lcs_text_printf(prose->out, "<li><b>%s</b>", heading);
    lcs_prose_end(prose, "", "</li>\n");
}
