#include "sim/observers/streams/system_call_trap.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/** The kernel reads this byte at each system call. */
static volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;

void system_call_trap_set(bool is_on)
{
    selector = is_on ? SYSCALL_DISPATCH_FILTER_BLOCK : SYSCALL_DISPATCH_FILTER_ALLOW;
}

#ifdef __x86_64__

static const system_call_listener *told;

static bool fills_buffer(long call)
{
    return call == SYS_read || call == SYS_pread64;
}

static bool sends_buffer(long call)
{
    return call == SYS_write || call == SYS_pwrite64;
}

/** What `malloc`, `printf` and `sleep` call. These can be made again if they meet a closed page. */
static bool can_be_repeated(long call)
{
    return call == SYS_brk || call == SYS_mmap || call == SYS_munmap || call == SYS_mremap ||
           call == SYS_mprotect || call == SYS_madvise || call == SYS_fstat ||
           call == SYS_newfstatat || call == SYS_clock_nanosleep;
}

/** Makes the call that the program's registers describe. Returns as the kernel does. */
static long make_call(const greg_t *registers)
{
    const long result =
        syscall(registers[REG_RAX], registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                registers[REG_R10], registers[REG_R8], registers[REG_R9]);

    return result == -1 ? -errno : result;
}

static void on_system_call(int number, siginfo_t *info, void *context)
{
    enum { INSTRUCTION_BYTES = 2 };
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const long call = info->si_syscall;
    const bool is_transfer = fills_buffer(call) || sends_buffer(call);
    const int programs_errno = errno;

    (void)number;
    system_call_trap_set(false);
    if (is_transfer)
        told->before_transfer(registers[REG_RSI], registers[REG_RDX], fills_buffer(call));

    const long result = is_transfer || can_be_repeated(call) ? make_call(registers) : -EFAULT;
    if (result != -EFAULT) {
        registers[REG_RAX] = result;
        system_call_trap_set(true);
    } else { // The program makes this call itself, since one such as `clone` cannot be made here.
        told->before_any_other();
        registers[REG_RIP] -= INSTRUCTION_BYTES;
    }
    errno = programs_errno;
}

bool system_call_trap_prepare(const system_call_listener *listener)
{
    enum { RETURN_CODE_BYTES = 16 };
    struct sigaction action = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO};
    sigset_t blocked;

    told = listener;
    if (!__libc_single_threaded || sigprocmask(SIG_BLOCK, NULL, &blocked) != 0 ||
        sigismember(&blocked, SIGSYS))
        return false;
    // The C library's return from a signal handler is a system call too, and must go through.
    sigaction(SIGSYS, &action, NULL);
    sigaction(SIGSYS, NULL, &action);
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, action.sa_restorer,
                 RETURN_CODE_BYTES, &selector) == 0;
}

#else

bool system_call_trap_prepare(const system_call_listener *listener)
{
    (void)listener;
    return false;
}

#endif
