// Preloaded into optmill. A worker that opens a file with one of these words in its name:
//   poison   is killed, every time
//   once     is killed, unless the file "died" exists; it creates that file
//   stall    creates the file "stalled", and waits for ever
//   slow     waits a quarter of a second
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_directly(const char *path, int flags, unsigned mode)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

static bool is_worker(void)
{
    char words[64] = {0};
    int fd = open_directly("/proc/self/cmdline", O_RDONLY, 0);
    bool got = read(fd, words, sizeof words - 2) > 0;
    close(fd);
    return got && strcmp(words + strlen(words) + 1, "worker") == 0;
}

static bool create(const char *path)
{
    return open_directly(path, O_WRONLY | O_CREAT | O_EXCL, 0666) >= 0;
}

int open_with_faults(const char *path, int flags, ...) __asm__("open64");

int open_with_faults(const char *path, int flags, ...)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (is_worker()) {
        if (strstr(name, "poison") || (strstr(name, "once") && create("died")))
            raise(SIGKILL);
        for (create(strstr(name, "stall") ? "stalled" : ""); strstr(name, "stall");)
            pause();
        if (strstr(name, "slow"))
            usleep(250 * 1000);
    }
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return open_directly(path, flags, mode);
}
