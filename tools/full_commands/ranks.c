/**
 * @file
 * `./course ranks`: builds day 20's Bernstein-Vazirani with MPI, and starts it under `mpirun`.
 */
#include "commands/commands.h"
#include "driver/options.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "host/words.h"
#include "toolchain/build.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RANKS = 64 };

/** As variables, since another MPI ignores those, and would refuse Open MPI's options. */
static void suit_open_mpi_to_one_machine(void)
{
    static const char *const settings[][2] = {
        // There may be more ranks than cores, and a simulated GPU uses every core.
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        {"PRTE_MCA_hwloc_default_binding_policy", "none"},
        // In a container the user is often root, and one process may not read another's memory.
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
        // A rank that fails has said why, and mpirun's own page of text would bury that.
        {"OMPI_MCA_orte_execute_quiet", "1"},
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 0);
}

int command_ranks(int argc, char **argv)
{
    static const char usage[] =
        "usage: ./course ranks COUNT [QUBITS [SECRET]]\n\n"
        "Runs Bernstein-Vazirani with its state spread over several ranks of MPI.\n"
        "They share this machine's GPUs. Without one, each has a simulator.\n\n"
        "  COUNT   the number of ranks: a power of two, up to 64\n"
        "  QUBITS  the state has 2^QUBITS elements of 8 bytes (30, or 18 on the simulator)\n"
        "  SECRET  the number to find, below 2^QUBITS (about five sevenths of that)";

    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return puts(usage) < 0;
    if (argc < 2 || argc > 4)
        fail(EXIT_BAD_INPUT, "%s", usage);

    const size_t count = parse_number("COUNT", argv[1], 1, MAX_RANKS);
    if ((count & (count - 1)) != 0)
        fail(EXIT_BAD_INPUT, "COUNT must be a power of two, not %zu", count);

    const build b = build_choose(NULL, 0);
    if (!build_finds_mpi(&b))
        fail(EXIT_FAILED, "CMake finds no MPI that works. Can 'mpicc' compile a program?");

    const char *program = build_program(&b, "bernstein_vazirani_mpi");
    const char *ranks = format("%zu", count);
    words command = {0};

    WORDS_ADD(&command, "mpirun", "-n", ranks, program);
    words_add_all(&command, (const char *const *)argv + 2);
    suit_open_mpi_to_one_machine();
    process_become(command.at);
}
