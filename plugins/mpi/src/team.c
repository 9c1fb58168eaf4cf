/* Private communicators, and agreeing on a status. */
#include "internal.h"

#include <limits.h>

lodge_status mpi_status(int result, const char *action) {
    if (result == MPI_SUCCESS)
        return lodge_ok();
    char text[MPI_MAX_ERROR_STRING] = "";
    int length, kind = MPI_ERR_UNKNOWN;
    MPI_Error_string(result, text, &length);
    MPI_Error_class(result, &kind);
    return lodge_fail(kind == MPI_ERR_NO_MEM ? LODGE_ERROR_OUT_OF_MEMORY : LODGE_ERROR_SYSTEM,
                      "cannot %s: %s", action, text);
}

bool mpi_has_ended(void) {
    int has_ended;
    MPI_Finalized(&has_ended);
    return has_ended;
}

int rank_in(MPI_Comm team) {
    int rank;
    MPI_Comm_rank(team, &rank);
    return rank;
}

int size_of(MPI_Comm team) {
    int size;
    MPI_Comm_size(team, &size);
    return size;
}

lodge_status check_communicator(MPI_Comm communicator) {
    int has_started, joins_two_groups = 0;
    MPI_Initialized(&has_started);
    if (!has_started || mpi_has_ended())
        return lodge_fail(LODGE_ERROR_UNAVAILABLE,
                          "this call belongs between MPI_Init and MPI_Finalize");
    if (communicator != MPI_COMM_NULL)
        MPI_Comm_test_inter(communicator, &joins_two_groups);
    if (communicator == MPI_COMM_NULL || joins_two_groups)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the communicator is null or an intercommunicator");
    return lodge_ok();
}

lodge_status copy_communicator(MPI_Comm *copy, MPI_Comm communicator) {
    LODGE_TRY(check_communicator(communicator));
    LODGE_TRY(mpi_status(MPI_Comm_dup(communicator, copy), "copy the communicator"));
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN);
    return lodge_ok();
}

void leave_team(MPI_Comm *team) {
    if (*team != MPI_COMM_NULL)
        MPI_Comm_free(team);
}

static lodge_status narrow(MPI_Comm *team, MPI_Comm part, int result) {
    LODGE_TRY(mpi_status(result, "split the communicator"));
    leave_team(team);
    *team = part;
    return lodge_ok();
}

lodge_status keep_node(MPI_Comm *team, int key) {
    MPI_Comm part = MPI_COMM_NULL;
    const int result = MPI_Comm_split_type(*team, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, &part);
    return narrow(team, part, result);
}

lodge_status keep_color(MPI_Comm *team, int color, int key) {
    MPI_Comm part = MPI_COMM_NULL;
    const int result = MPI_Comm_split(*team, color, key, &part);
    return narrow(team, part, result);
}

lodge_status lodge_mpi_agree(lodge_status status, MPI_Comm communicator) {
    LODGE_TRY(check_communicator(communicator));
    int culprit = status.code == LODGE_OK ? INT_MAX : rank_in(communicator);
    LODGE_TRY(mpi_status(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, communicator),
                         "agree on a status"));
    if (culprit == INT_MAX)
        return status;
    LODGE_TRY(mpi_status(MPI_Bcast(&status, sizeof status, MPI_BYTE, culprit, communicator),
                         "agree on a status"));
    return lodge_fail(status.code, "rank %d: %s", culprit, status.message);
}
