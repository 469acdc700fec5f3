/* The side lock, FILE.lock, that keeps two writers off one result file. The system drops it when
 * its holder dies. The lock file is never deleted: two runs could then each lock their own. */
#ifndef LCS_STORE_LOCK_H
#define LCS_STORE_LOCK_H

#include "core/pool.h"

/* Zeroed, it holds nothing. */
typedef struct {
    bool open;
    int descriptor;
} lcs_lock;

/* The path with links followed, so that two names of one file share a lock. */
const char *lcs_real_path(const char *path, lcs_pool *pool);

/* Waits a few seconds for the ranks of a killed run to die, then refuses. */
lcs_status lcs_lock_take(const char *path, lcs_lock *lock, lcs_error *error);

/* For the other ranks of the run that holds the lock, which may outlive its rank 0. */
void lcs_lock_join(const char *path, lcs_lock *lock);

bool lcs_lock_is_taken(const char *path);
void lcs_lock_release(lcs_lock *lock);

#endif
