#include "exercises/system_calls.h"

#include "host/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define NATIVE_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define NATIVE_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

// clang-format off
static const int always_allowed[] = {
    // Files. Landlock decides which ones can be opened.
    SYS_openat, SYS_close, SYS_close_range, SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev,
    SYS_pwrite64, SYS_lseek, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat,
    SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mlock, SYS_munlock,
    SYS_get_mempolicy, SYS_set_mempolicy, SYS_mbind,
    // Its own processes, threads and signal handlers.
    SYS_clone, SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group, SYS_futex, SYS_rseq,
    SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_rt_sigaction, SYS_rt_sigreturn,
    SYS_rt_sigprocmask, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall,
    // Queries about the process and the machine; clocks and sleeping.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_uname, SYS_sysinfo, SYS_getrusage, SYS_getrandom, SYS_getcpu, SYS_sched_getaffinity,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_times, SYS_gettimeofday,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_setitimer,
#ifdef __x86_64__
    // Older forms of the calls above.
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_fork, SYS_vfork,
    SYS_arch_prctl, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp,
#endif
};

/** CUDA talks to its driver by ioctl, and listens on a local socket. Nothing may connect. */
static const int allowed_for_the_gpu[] = {SYS_ioctl, SYS_bind, SYS_listen, SYS_setsockopt};
// clang-format on

/** Matches system call `call` if its argument number `argument`, under `mask`, equals `value`. */
typedef struct {
    unsigned call, argument, mask, value;
} pattern;

#define ALL_BITS 0xffffffff

typedef struct {
    struct sock_filter *code;
    size_t length;
} filter;

static void emit(filter *f, struct sock_filter instruction)
{
    *APPEND(f->code, f->length) = instruction;
}

static void emit_load(filter *f, size_t offset)
{
    emit(f, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset));
}

/** The first rule that matches a call decides it. */
static void add_rule(filter *f, pattern p, unsigned action)
{
    emit_load(f, offsetof(struct seccomp_data, nr));
    emit(f, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, p.call, 0, 4));
    emit_load(f, offsetof(struct seccomp_data, args) + p.argument * sizeof(__u64));
    emit(f, (struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND | BPF_K, p.mask));
    emit(f, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, p.value, 0, 1));
    emit(f, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action));
}

static void add_refusals(filter *f)
{
    static const pattern refused[] = {
        // Landlock does not check these opens as writes: one truncates, one asks for no access.
        {SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC},
        {SYS_openat, 2, O_ACCMODE, O_ACCMODE},
#ifdef __x86_64__
        {SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC},
        {SYS_open, 1, O_ACCMODE, O_ACCMODE},
#endif
        // SIGKILL must mean that something else has ended the program, such as a lack of memory.
        {SYS_tgkill, 2, ALL_BITS, SIGKILL},
        {SYS_prlimit64, 1, ALL_BITS, RLIMIT_CPU},
    };

    for (size_t i = 0; i < COUNT_OF(refused); i++)
        add_rule(f, refused[i], SECCOMP_RET_ERRNO | EPERM);
}

bool system_calls_restrict(bool uses_the_gpu)
{
    const pattern allowed[] = {
        {SYS_tgkill, 0, ALL_BITS, getpid()}, // For raise() and abort().
        {SYS_prlimit64, 0, ALL_BITS, 0},
        {SYS_sched_setaffinity, 0, ALL_BITS, 0},
        {SYS_prctl, 0, ALL_BITS, PR_SET_NAME},
        // The simulator uses this to trap the program's system calls.
        {SYS_prctl, 0, ALL_BITS, PR_SET_SYSCALL_USER_DISPATCH},
        {SYS_fcntl, 1, ~7U, 0}, // Commands 0 to 7. Number 8, F_SETOWN, could signal others.
        {SYS_fcntl, 1, ALL_BITS, F_DUPFD_CLOEXEC},
    };
    filter f = {0};

    emit_load(&f, offsetof(struct seccomp_data, arch));
    emit(&f, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCHITECTURE, 1, 0));
    emit(&f, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS));
    add_refusals(&f);
    for (size_t i = 0; i < COUNT_OF(always_allowed); i++)
        add_rule(&f, (pattern){always_allowed[i]}, SECCOMP_RET_ALLOW);
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        add_rule(&f, allowed[i], SECCOMP_RET_ALLOW);
    for (size_t i = 0; i < COUNT_OF(allowed_for_the_gpu) && uses_the_gpu; i++)
        add_rule(&f, (pattern){allowed_for_the_gpu[i]}, SECCOMP_RET_ALLOW);
    if (uses_the_gpu)
        add_rule(&f, (pattern){SYS_socket, 0, ALL_BITS, AF_UNIX}, SECCOMP_RET_ALLOW);
    // Any other call gets ENOSYS, which makes the C library fall back on an older call.
    emit(&f, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS));

    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){f.length, f.code}) == 0;
}
