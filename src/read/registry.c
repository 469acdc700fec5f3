#include "read/format.h"

#include "read/memory.h"

/* In the order in which they are asked to recognise a file. */
static const lcs_format *const formats[] = {
    &lcs_npz_format,
    &lcs_arff_format,
    &lcs_csv_format,
    &lcs_libsvm_format,
};

static lcs_status find_format(lcs_reader *reader, lcs_error *error) {
    bool found = false;
    for (size_t k = 0; !found && k < LCS_LENGTH(formats); k++) {
        reader->frame->format = formats[k];
        found = lcs_config_is(reader->keys, "format", formats[k]->name);
        if (formats[k]->recognise && lcs_config_is(reader->keys, "format", "auto"))
            LCS_TRY(formats[k]->recognise(reader, &found, error));
    }
    return LCS_OK;
}

static void close_lines(void *reader) {
    lcs_lines_close(&((lcs_reader *)reader)->lines);
}

static lcs_status read_file(lcs_reader *reader, const char *path, lcs_error *error) {
    lcs_frame *frame = reader->frame;
    lcs_pool_on_free(&frame->pool, close_lines, reader);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    LCS_TRY(lcs_lines_open(path, frame->name, &reader->lines, error));
    reader->lines.encoding = lcs_config_text(reader->keys, "encoding");
    LCS_TRY(find_format(reader, error));
    LCS_TRY(frame->format->read(reader, error));
    frame->checksum = reader->lines.checksum;
    if (frame->cells.rows == 0)
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s %s; is it the right file?", frame->name,
                        reader->lines.ended && reader->lines.lines_read == 0
                            ? "is empty"
                            : "holds no rows of data");
    return LCS_OK;
}

lcs_status lcs_frame_read(const char *path, const char *name, lcs_reader how, lcs_error *error) {
    lcs_frame *frame = how.frame;
    lcs_reader *reader = lcs_pool_copy(&frame->pool, &how, 1, sizeof how);
    LCS_TRY(lcs_pool_check(&frame->pool, error));
    const lcs_arrays *arrays = lcs_memory_find(path);
    frame->name = name;
    frame->given_mark = lcs_config_is(reader->keys, "decimal", "point")   ? LCS_MARK_POINT
                        : lcs_config_is(reader->keys, "decimal", "comma") ? LCS_MARK_COMMA
                                                                          : 0;
    if (arrays) {
        frame->format = &lcs_npz_format;
        frame->checksum = lcs_memory_checksum(arrays);
    }
    LCS_TRY(arrays ? lcs_read_arrays(reader, arrays, error) : read_file(reader, path, error));
    return lcs_pool_check(&frame->pool, error);
}
