// Stands between the user's build and a compiler: adds what makes it leave optmill's inputs, in a
// folder for each step, and changes nothing about the code.
#pragma once

// `words` are the compiler's path and then its argv. Returns the compiler's exit status.
int wrapper_run(char *const *words);
