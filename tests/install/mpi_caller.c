/**
 * @file
 * A program outside the course that calls libfwt_mpi. It needs no GPU, since its call is refused.
 */
#include <fwt_mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    const fwt_status status = fwt_mpi_transform(NULL, NULL, 12, MPI_COMM_WORLD, NULL);

    puts(fwt_status_message(status));
    MPI_Finalize();
    return status == FWT_BAD_LENGTH && fwt_mpi_swap_bits(8, 16, 2) == 4 ? 0 : 1;
}
