// From a command line to a running command.
#pragma once

// Takes main's argv, and returns the exit status.
int launch(char *const *words);
