#include "data/read/reader.h"

lcs_status lcs_read_csv(lcs_reader *reader, lcs_error *error) {
    return LCS_FAIL(error, LCS_BAD_INPUT, "%s is not LIBSVM text", reader->lines.name);
}
