#ifndef LCS_CLI_HELP_H
#define LCS_CLI_HELP_H

#include "cli/command.h"

void lcs_help_overview(void);
void lcs_help_command(const lcs_command *command);

/* For `make install`: roff and a bash script, from the same tables as the help. */
void lcs_help_man_page(void);
void lcs_help_completion(void);

#endif
