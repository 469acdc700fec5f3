/* Whether rows are tied by a subject or by time, and so which split is honest. */
#include "advice/drift.h"
#include "advice/findings.h"
#include "advice/subjects.h"
#include "read/roles/binding.h"

/* Digits whose neighbours have unrelated labels. Only the user may act on that. */
static void offer_codes(const lcs_comparison *with) {
    LCS_EACH_COLUMN(c, with->table) {
        const lcs_profile *p = &c->profile;
        if (c->kind != LCS_KIND_NUMBER || c->kept || !p->whole || p->levels < 3 ||
            4 * p->levels > p->filled)
            continue;
        const lcs_comparison alone = {with->table, .label = with->label};
        lcs_likeness in = lcs_likeness_of_levels(&alone, c, p, false);
        if (in.label > 0.15 && lcs_label_evidence(in) > 4 &&
            lcs_likeness_of_levels(&alone, c, p, true).label < 0.1 * in.label &&
            !lcs_findings_find(with->table->findings, "key_offered", "onehot"))
            LCS_OFFER(with->table->findings, "onehot", c->name, c->name,
                      "the label jumps from one value of %s to the next; if the numbers are codes, "
                      "add it to onehot",
                      c->title);
    }
}

lcs_status lcs_judge_ties(lcs_judged_table *t) {
    lcs_comparison with = lcs_comparison_of(t);
    if (!with.label.cells || t->pool->failed)
        return LCS_OK;
    bool is_free = !lcs_config_given(t->keys, "test_where");
    bool has_groups =
        lcs_frame_side(t->frame, LCS_SIDE_GROUP) != LCS_ABSENT || lcs_column_key(t->keys, "group");
    bool may_order = is_free && !lcs_config_given(t->keys, "order") &&
                     !lcs_config_given(t->keys, "test") &&
                     !lcs_config_is(t->keys, "split", "random");
    bool is_ordered = lcs_config_is(t->keys, "split", "ordered");
    if (is_free && !has_groups)
        has_groups = lcs_choose_group(&with, may_order || is_ordered);
    if (may_order && (!has_groups || is_ordered))
        lcs_choose_order(&with);
    offer_codes(&with);
    return is_free && !has_groups && lcs_key_is_auto(t->keys, "group") &&
                   !lcs_findings_find(t->findings, "key_chosen", "order")
               ? lcs_refuse_merged_ids(&with)
               : LCS_OK;
}
