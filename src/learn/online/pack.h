/* Descent on a kernel expansion, on one rank or several. */
#ifndef LCS_LEARN_ONLINE_PACK_H
#define LCS_LEARN_ONLINE_PACK_H

#include "learn/online/descent.h"

/* Collective. lcs_online_run, for fits that have been given their kernel models. */
lcs_status lcs_pack_run(const lcs_problem *problem, lcs_descent *descent, lcs_fit *fits,
                        lcs_regret_sums *tallies, lcs_error *error);

#endif
