#ifndef LCS_CLI_HELP_H
#define LCS_CLI_HELP_H

#include "cli/command.h"

void lcs_help_overview(void);
void lcs_help_command(const lcs_command *command);

#endif
