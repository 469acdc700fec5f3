/* lcsweep: learning curves over MPI ranks. This header is the whole public interface. */
#ifndef LCSWEEP_H
#define LCSWEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LCS_VERSION "0.1.0"
#define LCS_API __attribute__((visibility("default")))

typedef enum {
    LCS_OK = 0,
    LCS_BAD_INPUT, /* usage, a sweep file or a data file */
    LCS_NO_MEMORY,
    LCS_IO_FAILED,
    LCS_NOT_FINITE, /* a computation overflowed */
    LCS_FAILED,
    LCS_STOPPED /* cancelled early; running again continues */
} lcs_status;

/* Filled by any function that returns another status than LCS_OK. */
typedef struct {
    char message[2048];
} lcs_error;

/* Runs the lcsweep command line and returns its exit status. */
LCS_API int lcs_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
