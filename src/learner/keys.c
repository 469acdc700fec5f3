#include "learner/keys.h"

#include <math.h>

#include "model/kernel.h"
#include "model/linear.h"

double lcs_config_lambda(const lcs_config *config, double rows) {
    const lcs_value *value;
    if ((value = lcs_config_role(config, LCS_ROLE_C)))
        return 1 / value->number;
    if ((value = lcs_config_role(config, LCS_ROLE_COST)))
        return 1 / (value->number * rows);
    value = lcs_config_role(config, LCS_ROLE_LAMBDA);
    return value ? value->number : NAN;
}

lcs_objective lcs_config_objective(const lcs_config *config, lcs_loss loss, double rows) {
    return (lcs_objective){loss, lcs_config_lambda(config, rows), lcs_learner_bias(config)};
}

void lcs_list_objectives(const lcs_config *const *configs, size_t count, double rows,
                         lcs_objective *objectives) {
    for (size_t k = 0; k < count; k++)
        lcs_config_learner(configs[k])->objective(configs[k], rows, &objectives[k]);
}

bool lcs_same_but_for_strength(const lcs_config *a, const lcs_config *b) {
    return lcs_config_same_except(a, b, LCS_CHOICES("lambda", "C", "cost"));
}

lcs_loss lcs_config_loss(const lcs_config *config) {
    const lcs_loss_type *type = lcs_loss_named(lcs_config_text(config, "loss"));
    return (lcs_loss){type, type == &lcs_sigmoid_loss ? lcs_config_number(config, "lipschitz") : 0};
}

lcs_kernel lcs_config_kernel(const lcs_config *config) {
    bool gaussian = lcs_config_is(config, "kernel", "gaussian");
    return (lcs_kernel){.gamma = gaussian ? lcs_config_number(config, "gamma") : 0};
}

const lcs_model_type *lcs_linear_or_kernel(const lcs_config *config, size_t classes) {
    (void)classes;
    return lcs_kernel_is_plain(lcs_config_kernel(config)) ? &lcs_linear_model_type
                                                          : &lcs_kernel_model_type;
}

lcs_status lcs_kernel_check_config(const lcs_config *config, lcs_error *error) {
    bool gaussian = lcs_config_is(config, "kernel", "gaussian");
    if (gaussian && !lcs_config_given(config, "gamma"))
        return LCS_FAIL_KEY(error, "kernel", "kernel is gaussian, which needs gamma; add it");
    return lcs_config_check_applies(config, "gamma", "kernel", "gaussian", error);
}

lcs_status lcs_config_check_applies(const lcs_config *config, const char *key, const char *other,
                                    const char *choice, lcs_error *error) {
    const lcs_param *param = lcs_kind_param(config->kind, key);
    lcs_value usual = lcs_param_default(param);
    if (lcs_config_is(config, other, choice) ||
        lcs_value_equal(&config->values[param - config->kind->params], &usual))
        return LCS_OK;
    return LCS_FAIL_AS(error, LCS_BAD_INPUT, LCS_INAPPLICABLE_KEY, key,
                       "%s applies only to %s=%s; remove it or change the %s", key, other, choice,
                       other);
}
