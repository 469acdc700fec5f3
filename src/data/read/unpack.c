#include "data/read/unpack.h"

#include <bzlib.h>
#include <errno.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/pool.h"

enum {
    INPUT_BYTES = 1 << 16,
    XZ_MEMORY_LIMIT = 1 << 30
};

typedef enum {
    STEP_MORE,
    STEP_END,
    STEP_DAMAGED
} step_result;

typedef struct {
    unsigned char *next;
    size_t left;
} cursor;

typedef struct {
    const char *name;
    bool (*start)(lcs_unpacker *unpacker);
    step_result (*step)(lcs_unpacker *unpacker, cursor *in, cursor *out);
    void (*stop)(lcs_unpacker *unpacker);
} codec;

struct lcs_unpacker {
    FILE *file;
    const char *name;
    const codec *codec; /* NULL for plain bytes */
    bool in_stream;     /* a file may hold several streams, one after another */
    union {
        z_stream gzip;
        bz_stream bzip2;
        lzma_stream xz;
    };
    cursor in;
    unsigned char input[INPUT_BYTES];
};

static void advance_to(cursor *at, size_t left) {
    at->next += at->left - left;
    at->left = left;
}

static bool gzip_start(lcs_unpacker *unpacker) {
    unpacker->gzip = (z_stream){0};
    return inflateInit2(&unpacker->gzip, 16 + MAX_WBITS) == Z_OK;
}

static step_result gzip_step(lcs_unpacker *unpacker, cursor *in, cursor *out) {
    z_stream *stream = &unpacker->gzip;
    stream->next_in = in->next, stream->avail_in = (uInt)in->left;
    stream->next_out = out->next, stream->avail_out = (uInt)out->left;
    int code = inflate(stream, Z_NO_FLUSH);
    advance_to(in, stream->avail_in);
    advance_to(out, stream->avail_out);
    return code == Z_STREAM_END                  ? STEP_END
           : code == Z_OK || code == Z_BUF_ERROR ? STEP_MORE
                                                 : STEP_DAMAGED;
}

static void gzip_stop(lcs_unpacker *unpacker) {
    inflateEnd(&unpacker->gzip);
}

static bool bzip2_start(lcs_unpacker *unpacker) {
    unpacker->bzip2 = (bz_stream){0};
    return BZ2_bzDecompressInit(&unpacker->bzip2, 0, 0) == BZ_OK;
}

static step_result bzip2_step(lcs_unpacker *unpacker, cursor *in, cursor *out) {
    bz_stream *stream = &unpacker->bzip2;
    stream->next_in = (char *)in->next, stream->avail_in = (unsigned)in->left;
    stream->next_out = (char *)out->next, stream->avail_out = (unsigned)out->left;
    int code = BZ2_bzDecompress(stream);
    advance_to(in, stream->avail_in);
    advance_to(out, stream->avail_out);
    return code == BZ_STREAM_END ? STEP_END : code == BZ_OK ? STEP_MORE : STEP_DAMAGED;
}

static void bzip2_stop(lcs_unpacker *unpacker) {
    BZ2_bzDecompressEnd(&unpacker->bzip2);
}

static bool xz_start(lcs_unpacker *unpacker) {
    unpacker->xz = (lzma_stream)LZMA_STREAM_INIT;
    return lzma_stream_decoder(&unpacker->xz, XZ_MEMORY_LIMIT, 0) == LZMA_OK;
}

static step_result xz_step(lcs_unpacker *unpacker, cursor *in, cursor *out) {
    lzma_stream *stream = &unpacker->xz;
    stream->next_in = in->next, stream->avail_in = in->left;
    stream->next_out = out->next, stream->avail_out = out->left;
    lzma_ret code = lzma_code(stream, LZMA_RUN);
    advance_to(in, stream->avail_in);
    advance_to(out, stream->avail_out);
    return code == LZMA_STREAM_END ? STEP_END : code == LZMA_OK ? STEP_MORE : STEP_DAMAGED;
}

static void xz_stop(lcs_unpacker *unpacker) {
    lzma_end(&unpacker->xz);
}

static const codec *recognise(const unsigned char *head) {
    static const codec gzip = {"gzip", gzip_start, gzip_step, gzip_stop},
                       bzip2 = {"bzip2", bzip2_start, bzip2_step, bzip2_stop},
                       xz = {"xz", xz_start, xz_step, xz_stop};
    if (memcmp(head, "\x1f\x8b", 2) == 0)
        return &gzip;
    if (memcmp(head, "BZh", 3) == 0 && (memcmp(head + 4, "1AY", 3) == 0 || head[4] == 0x17))
        return &bzip2;
    return head[0] == 0xfd && memcmp(head + 1, "7zXZ", 4) == 0 ? &xz : NULL;
}

static lcs_status fail_to_read(const char *name, lcs_error *error) {
    return LCS_FAIL(error, LCS_BAD_INPUT, "cannot read %s: %s; check the path", name,
                    strerror(errno));
}

static lcs_status read_raw(lcs_unpacker *unpacker, cursor *out, lcs_error *error) {
    advance_to(out, out->left - fread(out->next, 1, out->left, unpacker->file));
    return ferror(unpacker->file) ? fail_to_read(unpacker->name, error) : LCS_OK;
}

static lcs_status refill(lcs_unpacker *unpacker, lcs_error *error) {
    cursor room = {unpacker->input, INPUT_BYTES};
    LCS_TRY(read_raw(unpacker, &room, error));
    unpacker->in = (cursor){unpacker->input, INPUT_BYTES - room.left};
    return LCS_OK;
}

lcs_status lcs_unpacker_open(const char *path, const char *name, lcs_unpacker **opened,
                             lcs_error *error) {
    lcs_unpacker *unpacker = *opened = calloc(1, sizeof *unpacker);
    if (!unpacker)
        return lcs_out_of_memory(error);
    unpacker->name = name;
    unpacker->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!unpacker->file)
        return fail_to_read(name, error);
    LCS_TRY(refill(unpacker, error));
    unpacker->codec = recognise(unpacker->input);
    return LCS_OK;
}

static lcs_status copy_plain(lcs_unpacker *unpacker, cursor *out, lcs_error *error) {
    size_t held = LCS_MIN(unpacker->in.left, out->left);
    memcpy(out->next, unpacker->in.next, held);
    advance_to(&unpacker->in, unpacker->in.left - held);
    advance_to(out, out->left - held);
    return read_raw(unpacker, out, error);
}

static lcs_status step(lcs_unpacker *unpacker, cursor *out, lcs_error *error) {
    const codec *packing = unpacker->codec;
    if (!unpacker->in_stream && !packing->start(unpacker))
        return lcs_out_of_memory(error);
    unpacker->in_stream = true;
    size_t before = unpacker->in.left + out->left;
    step_result result = packing->step(unpacker, &unpacker->in, out);
    if (result == STEP_END) {
        packing->stop(unpacker);
        unpacker->in_stream = false;
    } else if (result == STEP_DAMAGED || unpacker->in.left + out->left == before) {
        return LCS_FAIL(error, LCS_BAD_INPUT, "%s: the %s stream is %s; copy or download it again",
                        unpacker->name, packing->name,
                        result == STEP_DAMAGED ? "damaged" : "cut short");
    }
    return LCS_OK;
}

static lcs_status unpack(lcs_unpacker *unpacker, cursor *out, lcs_error *error) {
    cursor *in = &unpacker->in;
    while (out->left > 0) {
        if (in->left == 0)
            LCS_TRY(refill(unpacker, error));
        if (!unpacker->in_stream && in->left == 0)
            break;
        if (!unpacker->in_stream && *in->next == 0) /* padding after a stream */
            advance_to(in, in->left - 1);
        else
            LCS_TRY(step(unpacker, out, error));
    }
    return LCS_OK;
}

lcs_status lcs_unpacker_read(lcs_unpacker *unpacker, char *bytes, size_t room, size_t *got,
                             lcs_error *error) {
    cursor out = {(unsigned char *)bytes, room};
    LCS_TRY(unpacker->codec ? unpack(unpacker, &out, error) : copy_plain(unpacker, &out, error));
    *got = room - out.left;
    return LCS_OK;
}

void lcs_unpacker_close(lcs_unpacker *unpacker) {
    if (unpacker && unpacker->in_stream)
        unpacker->codec->stop(unpacker);
    if (unpacker && unpacker->file && unpacker->file != stdin)
        fclose(unpacker->file);
    free(unpacker);
}
