// Preloaded into optmill. A worker that opens a file with one of these words in its name:
//   poison   is killed, every time
//   once     is killed, unless the file "died" exists; it creates that file
//   stall    creates the file "stalled", and waits for ever
//   slow     waits a quarter of a second
//   held     creates the file "holding-NODE-PID", with its Slurm node, and waits for the file
//            "released". Meanwhile the file "swell-PID" makes it take 600 MB
// A file that it writes in the work folder counts as named WORK_FAULT, if its number is
// WORK_FAULT_FROM or more.
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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

static void hold(void)
{
    enum { SWOLLEN_SIZE = 600 << 20 };
    char holding[128], swell[32];
    snprintf(holding, sizeof holding, "holding-%s-%d", getenv("SLURMD_NODENAME"), getpid());
    snprintf(swell, sizeof swell, "swell-%d", getpid());
    create(holding);
    while (access("released", F_OK) != 0) {
        if (unlink(swell) == 0 &&
            mmap(NULL, SWOLLEN_SIZE, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
            abort();
        usleep(20 * 1000);
    }
}

int open_with_faults(const char *path, int flags, ...) __asm__("open64");

int open_with_faults(const char *path, int flags, ...)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *from = getenv("WORK_FAULT_FROM"), *fault = getenv("WORK_FAULT");
    if (from && fault && strstr(path, "/optmill-work-") && flags & O_CREAT &&
        strtoull(name, NULL, 10) >= strtoull(from, NULL, 10))
        name = fault;
    if (is_worker()) {
        if (strstr(name, "poison") || (strstr(name, "once") && create("died")))
            raise(SIGKILL);
        for (create(strstr(name, "stall") ? "stalled" : ""); strstr(name, "stall");)
            pause();
        if (strstr(name, "slow"))
            usleep(250 * 1000);
        if (strstr(name, "held"))
            hold();
    }
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return open_directly(path, flags, mode);
}
