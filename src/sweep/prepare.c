#include "sweep/prepare.h"

#include <string.h>

#include "core/names.h"
#include "learner/learner.h"

static const char *distinct_lines(lcs_text *lines, lcs_pool *pool) {
    lcs_text distinct = {0};
    lcs_names seen = {0};
    const char *line = lcs_text_keep(lines, pool);
    for (size_t length; line && *line; line += length + 1) {
        length = strcspn(line, "\n");
        size_t known = seen.count;
        if (length > 0 && lcs_names_add(&seen, (lcs_span){line, length}, pool) == known)
            lcs_text_append(&distinct, line, length + 1);
    }
    return lcs_text_keep(&distinct, pool);
}

lcs_status lcs_grid_prepare_learners(lcs_grid *grid, lcs_pool *pool, lcs_error *error) {
    lcs_dependencies found = {0};
    lcs_status status = LCS_OK;
    for (size_t l = 0; status == LCS_OK && l < grid->sweep->learners.count; l++) {
        const lcs_entry *entry = &grid->sweep->learners.entries[l];
        const lcs_learner *learner = lcs_config_learner(&entry->config);
        unsigned meets = 0;
        for (size_t s = 0; grid->asked && s < grid->sweep->sources.count; s++)
            if (grid->asked[s * grid->sweep->learners.count + l])
                meets |= grid->sources[s].traits.holds;
        if (learner->prepare)
            status = lcs_node_blame(entry->block,
                                    learner->prepare(&entry->config, meets, &found, error), error);
        lcs_text_add(&found.versions, "\n");
    }
    grid->catalog.environment = distinct_lines(&found.versions, pool);
    grid->modules = distinct_lines(&found.modules, pool);
    return status == LCS_OK ? lcs_pool_check(pool, error) : status;
}
