// System calls with bad arguments. Each prints its result and errno.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define SHOW(...) (errno = 0, show(#__VA_ARGS__, syscall(__VA_ARGS__)))

static void show(const char *call, long result) { printf("%s: %ld %d\n", call, result, errno); }

int main(void) {
  char *const nowhere = (char *)8, *const kernel = (char *)-4096;
  const struct iovec parts[] = {{nowhere, 1}};
  const struct timespec too_many = {0, 1000000000};
  SHOW(SYS_write, 1, nowhere, 5);
  SHOW(SYS_write, 1, kernel, 5);
  SHOW(SYS_write, 99, "x", 1);
  SHOW(SYS_write, 1, nowhere, 0);
  SHOW(SYS_writev, 1, nowhere, 1);
  SHOW(SYS_writev, 1, parts, 1);
  SHOW(SYS_read, 0, nowhere, 5);
  SHOW(SYS_read, 0, "read-only", 5);
  SHOW(SYS_read, -1, nowhere, 5);
  SHOW(SYS_time, kernel);
  SHOW(SYS_clock_gettime, CLOCK_MONOTONIC, nowhere);
  SHOW(SYS_clock_gettime, 999, nowhere);
  SHOW(SYS_nanosleep, nowhere, 0);
  SHOW(SYS_nanosleep, &too_many, 0);
  SHOW(SYS_getrandom, nowhere, 4, 0);
  SHOW(SYS_mprotect, nowhere, 1, PROT_READ);
  SHOW(SYS_mprotect, 0, 4096, PROT_READ);
  SHOW(SYS_kill, getpid(), 99);
  SHOW(SYS_kill, getpid(), SIGCHLD);
  SHOW(SYS_close, 0);
  SHOW(SYS_close, 0);
  SHOW(100000);
  return 0;
}
