/* Private communicators. */
#include "internal.h"

lodge_status team_status(int result, const char *action) {
    if (result == MPI_SUCCESS)
        return lodge_ok();
    char text[MPI_MAX_ERROR_STRING] = "";
    int length, kind = MPI_ERR_UNKNOWN;
    MPI_Error_string(result, text, &length);
    MPI_Error_class(result, &kind);
    return lodge_fail(kind == MPI_ERR_NO_MEM ? LODGE_ERROR_OUT_OF_MEMORY : LODGE_ERROR_SYSTEM,
                      "cannot %s: %s", action, text);
}

int team_rank(MPI_Comm team) {
    int rank;
    MPI_Comm_rank(team, &rank);
    return rank;
}

int team_size(MPI_Comm team) {
    int size;
    MPI_Comm_size(team, &size);
    return size;
}

lodge_status team_check_communicator(MPI_Comm communicator) {
    int has_started, has_ended, joins_two_groups = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE,
                          "this call belongs between MPI_Init and MPI_Finalize");
    if (communicator != MPI_COMM_NULL)
        MPI_Comm_test_inter(communicator, &joins_two_groups);
    if (communicator == MPI_COMM_NULL || joins_two_groups)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the communicator is null or an intercommunicator");
    return lodge_ok();
}

void team_leave(MPI_Comm *team) {
    if (*team != MPI_COMM_NULL)
        MPI_Comm_free(team);
}

static lodge_status replace_team(MPI_Comm *team, MPI_Comm fresh, int result, const char *action) {
    LODGE_TRY(team_status(result, action));
    team_leave(team);
    *team = fresh;
    return lodge_ok();
}

lodge_status team_copy(MPI_Comm *team, MPI_Comm communicator) {
    LODGE_TRY(team_check_communicator(communicator));
    MPI_Comm fresh = MPI_COMM_NULL;
    const int result = MPI_Comm_dup(communicator, &fresh);
    LODGE_TRY(replace_team(team, fresh, result, "copy the communicator"));
    MPI_Comm_set_errhandler(*team, MPI_ERRORS_RETURN);
    return lodge_ok();
}

lodge_status team_split_by_node(MPI_Comm *part, MPI_Comm whole, int key) {
    MPI_Comm fresh = MPI_COMM_NULL;
    const int result = MPI_Comm_split_type(whole, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, &fresh);
    return replace_team(part, fresh, result, "split the communicator");
}

lodge_status team_split(MPI_Comm *part, MPI_Comm whole, int color, int key) {
    MPI_Comm fresh = MPI_COMM_NULL;
    const int result = MPI_Comm_split(whole, color, key, &fresh);
    return replace_team(part, fresh, result, "split the communicator");
}
