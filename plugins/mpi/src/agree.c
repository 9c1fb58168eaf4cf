/* Gives every rank the same status. */
#include "internal.h"

#include <limits.h>

lodge_status lodge_mpi_agree(lodge_status status, MPI_Comm communicator) {
    LODGE_TRY(team_check_communicator(communicator));
    int culprit = status.code == LODGE_OK ? INT_MAX : team_rank(communicator);
    LODGE_TRY(team_status(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, communicator),
                          "agree on a status"));
    /* Every rank has come this far, so whatever the others freed before this call is free. */
    stake_free_abandoned();
    if (culprit == INT_MAX)
        return status;
    LODGE_TRY(team_status(MPI_Bcast(&status, sizeof status, MPI_BYTE, culprit, communicator),
                          "agree on a status"));
    return lodge_fail(status.code, "rank %d: %s", culprit, status.message);
}
