#include "cluster/stop.h"

#include <ctype.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/number.h"
#include "core/pool.h"

static const struct {
    int number;
    const char *name;
} signals[] = {{SIGUSR1, "SIGUSR1"}, {SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}};

static atomic_int received;
static double deadline;

static void note_signal(int number) {
    atomic_store(&received, number);
}

void lcs_stop_after(double seconds) {
    deadline = lcs_wall_seconds() + seconds;
}

void lcs_stop_on_signals(void) {
    for (size_t i = 0; i < LCS_LENGTH(signals); i++) {
        /* A second Ctrl-C kills, which loses no finished work either. */
        struct sigaction action = {
            .sa_handler = note_signal,
            .sa_flags = SA_RESTART | (signals[i].number == SIGINT ? (int)SA_RESETHAND : 0)};
        sigaction(signals[i].number, &action, NULL);
    }
}

const char *lcs_stop_reason(void) {
    for (size_t i = 0; i < LCS_LENGTH(signals); i++)
        if (atomic_load(&received) == signals[i].number)
            return signals[i].name;
    return deadline > 0 && lcs_wall_seconds() >= deadline ? "the time limit" : NULL;
}

static bool parse_clock(const char *text, double *seconds) {
    static const double units[] = {86400, 3600, 60, 1};
    double fields[4];
    size_t count = 0;
    bool has_days = strchr(text, '-');
    for (char *end; count < LCS_LENGTH(fields) && isdigit((unsigned char)*text); text = end + 1) {
        fields[count++] = (double)strtoull(text, &end, 10);
        if (!*end) {
            *seconds = 0;
            for (size_t i = 0; i < count; i++)
                *seconds += fields[i] * units[has_days ? i : i + 4 - count];
            return has_days || count < 4;
        }
        if (*end != (has_days && count == 1 ? '-' : ':'))
            break;
    }
    return false;
}

lcs_status lcs_parse_time_limit(const char *text, double *seconds, lcs_error *error) {
    if ((lcs_parse_number(text, seconds) || parse_clock(text, seconds)) && *seconds > 0)
        return LCS_OK;
    return LCS_FAIL(
        error, LCS_BAD_INPUT,
        "--time-limit is '%s', but must be above 0: seconds, or M:S, H:M:S, D-H, D-H:M or D-H:M:S",
        text);
}
