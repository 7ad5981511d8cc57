#include "coordinator/farm/child.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_has_ended(pid_t pid, struct error *how)
{
    int status;
    if (waitpid(pid, &status, WNOHANG) != pid)
        return false;
    if (WIFSIGNALED(status))
        fail_with(how, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        fail_with(how, "exit status %d", WEXITSTATUS(status));
    return true;
}

void child_allow_to_part(pid_t pid, int timeout_ms)
{
    struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
    if (end.fd < 0)
        return;
    poll(&end, 1, timeout_ms);
    close(end.fd);
}

void child_wait_for(pid_t pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}
