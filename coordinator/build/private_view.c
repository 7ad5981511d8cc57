#include "coordinator/build/private_view.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

struct view_ids private_view_ids(void)
{
    struct view_ids ids;
    snprintf(ids.user, sizeof ids.user, "%u %u 1", geteuid(), geteuid());
    snprintf(ids.group, sizeof ids.group, "%u %u 1", getegid(), getegid());
    return ids;
}

static bool write_setting(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool ok = write(fd, text, strlen(text)) > 0;
    close(fd);
    return ok;
}

// A user other than root needs a user namespace for it, and stays the same user there.
bool private_view_enter(const char *copy, const char *place, const struct view_ids *ids)
{
    bool apart = unshare(CLONE_NEWNS) == 0 || (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                                               write_setting("/proc/self/setgroups", "deny") &&
                                               write_setting("/proc/self/uid_map", ids->user) &&
                                               write_setting("/proc/self/gid_map", ids->group));
    return apart && mount("", "/", "", MS_REC | MS_SLAVE, NULL) == 0 &&
           mount(copy, place, "", MS_BIND, NULL) == 0;
}

bool private_view_works(const char *copy, const char *place)
{
    const char *wish = getenv(PRIVATE_VIEW_VARIABLE);
    if (wish && strcmp(wish, "off") == 0)
        return false;
    struct view_ids ids = private_view_ids();
    pid_t child = fork();
    if (!child)
        _exit(!private_view_enter(copy, place, &ids));
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && !status;
}
