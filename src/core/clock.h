#ifndef LCS_CORE_CLOCK_H
#define LCS_CORE_CLOCK_H

#include <time.h>

static inline double lcs_clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double lcs_wall_seconds(void) {
    return lcs_clock_seconds(CLOCK_MONOTONIC);
}

static inline double lcs_thread_seconds(void) {
    return lcs_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

static inline struct timespec lcs_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

#endif
