#include "source/file_keys.h"

#include "advice/findings.h"
#include "advice/hints.h"
#include "advice/resolve.h"
#include "core/spec.h"
#include "read/roles/binding.h"
#include "source/file_buffer.h"

static void free_findings(void *findings) {
    lcs_notes_free(findings);
}

static lcs_status label_rows(const lcs_dataset *parsed, const lcs_config *keys, lcs_pool *pool,
                             lcs_labelled_data *data, lcs_notes *notes, lcs_error *error) {
    return lcs_data_label_rows(parsed, keys, lcs_config_text(keys, "train"),
                               lcs_config_text(keys, "test"), pool, data, notes, error);
}

static lcs_status write_plain_keys(lcs_source *source, const char *label,
                                   const lcs_labelled_data *data, lcs_pool *pool,
                                   lcs_error *error) {
    lcs_config plain = lcs_config_start(source->config->kind);
    const char *one = data->classes.positive, *other = data->classes.negative;
    LCS_TRY(lcs_keys_make_plain(&plain, pool, error));
    if (*label)
        LCS_TRY(lcs_config_set(&plain, "label", label, pool, error));
    if (one && other && data->parsed->labels.count == 2 &&
        lcs_config_given(source->config, "positive"))
        one = lcs_classes_have_order(&data->classes) || lcs_label_compare(one, other) > 0 ? one
                                                                                          : other;
    if (one && other && *one)
        LCS_TRY(lcs_config_set(&plain, "positive", one, pool, error));
    source->plain_keys = lcs_spec_write(&plain, pool);
    return lcs_pool_check(pool, error);
}

lcs_status lcs_file_resolve(lcs_source *source, lcs_inputs *inputs, lcs_labelled_data *data,
                            lcs_notes *notes, lcs_pool *scratch, lcs_error *error) {
    lcs_pool *pool = &inputs->pool;
    lcs_config *keys = lcs_pool_copy(pool, source->config, 1, sizeof *keys);
    lcs_notes *findings = source->findings = LCS_NEW(pool, lcs_notes, 1);
    lcs_notes *unused = LCS_NEW(scratch, lcs_notes, 1);
    LCS_TRY(lcs_pool_check(pool, error));
    LCS_TRY(lcs_pool_check(scratch, error));
    lcs_pool_on_free(pool, free_findings, findings);
    lcs_pool_on_free(scratch, free_findings, unused);
    if (lcs_key_is_auto(keys, "split") && lcs_column_key(keys, "order"))
        LCS_TRY(lcs_config_set(keys, "split", "ordered", pool, error));
    const lcs_file_buffer *buffer;
    LCS_TRY(lcs_file_buffer_open(keys, inputs, &buffer, error));
    LCS_TRY(lcs_notes_read(buffer->findings, unused, error));
    /* Sources that differ in `scale` share a buffer. */
    for (const lcs_message *m = unused->of; m && m < unused->of + unused->count; m++)
        if (m != lcs_findings_find(unused, "key_chosen", "scale") || lcs_key_is_auto(keys, "scale"))
            lcs_notes_keep(findings, m);
    LCS_TRY(lcs_findings_apply(findings, keys, pool, error));
    LCS_TRY(label_rows(&buffer->dataset, keys, scratch, data, unused, error));
    LCS_TRY(write_plain_keys(source, buffer->plain_label, data, pool, error));
    if (!inputs->unresolved)
        lcs_resolve_classes(data, keys, findings, scratch);
    LCS_TRY(lcs_findings_apply(findings, keys, pool, error));
    LCS_TRY(lcs_keys_make_plain(keys, pool, error));
    source->config = keys;
    return label_rows(&buffer->dataset, keys, pool, data, notes, error);
}

lcs_status lcs_file_examine(const lcs_source *source, lcs_notes *notes, lcs_pool *scratch,
                            lcs_error *error) {
    const lcs_labelled_data *data = lcs_file_data(source);
    bool can_ignore =
        data->columns.of || (data->part[0].matrix.dense && !data->parsed->schema.open_ended);
    LCS_TRY(
        lcs_find_best_column(data, source->config, can_ignore, source->findings, scratch, error));
    lcs_find_near_copies(data, source->findings, scratch);
    lcs_notes told = {0};
    for (size_t i = 0; i < source->findings->count; i++) {
        lcs_message m = source->findings->of[i];
        m.file = data->file[LCS_TRAIN_PART];
        /* The reader has named the label and given its warnings, and a weak column is no news. */
        if (m.key ? strcmp(m.key, "label") != 0 && strcmp(m.code, "key_given") != 0
                  : strcmp(m.code, "near_copies") == 0)
            lcs_notes_add(&told, m, "%s", m.text);
    }
    lcs_file_keep_warnings(source->findings, notes);
    lcs_add_new_notes(notes, &told);
    lcs_notes_free(&told);
    return lcs_pool_check(scratch, error);
}
