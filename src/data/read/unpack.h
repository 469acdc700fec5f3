/* The bytes of a file or pipe, unpacked if they start like gzip, bzip2 or xz. */
#ifndef LCS_DATA_READ_UNPACK_H
#define LCS_DATA_READ_UNPACK_H

#include "core/error.h"

typedef struct lcs_unpacker lcs_unpacker;

/* "-" is standard input; `name` is for messages. Close the unpacker whatever the status. */
lcs_status lcs_unpacker_open(const char *path, const char *name, lcs_unpacker **opened,
                             lcs_error *error);

/* Gives fewer than `room` bytes only at the end. A cut or damaged stream is an error. */
lcs_status lcs_unpacker_read(lcs_unpacker *unpacker, char *bytes, size_t room, size_t *got,
                             lcs_error *error);
void lcs_unpacker_close(lcs_unpacker *unpacker);

#endif
