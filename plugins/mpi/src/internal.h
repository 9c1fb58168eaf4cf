/* What the MPI plugin's source files share. Two rules keep ranks from hanging:
 *
 * - A step makes its collective calls whatever has gone wrong in it, and `lodge_mpi_agree` follows
 *   every step. So all ranks go on, or all stop.
 * - Freeing makes no MPI call. So ranks may free in any order, and at any point of a program.
 *
 * A team is a private communicator. A window is memory that all ranks of a team have mapped, and
 * the team's first rank is its leader. */
#ifndef LODGE_MPI_INTERNAL_H
#define LODGE_MPI_INTERNAL_H

#include <lodge/mpi/mpi.h>

/* ---- team.c. A team's errors return, and it is MPI_COMM_NULL until it is made. ---- */

lodge_status team_status(int result, const char *action);
lodge_status team_check_communicator(MPI_Comm communicator);
lodge_status team_copy(MPI_Comm *team, MPI_Comm communicator);
/* These two replace `*part`, which may be `whole`, with a part of `whole` in the order of `key`. */
lodge_status team_split_by_node(MPI_Comm *part, MPI_Comm whole, int key);
lodge_status team_split(MPI_Comm *part, MPI_Comm whole, int color, int key);
void team_leave(MPI_Comm *team);
int team_rank(MPI_Comm team);
int team_size(MPI_Comm team);

/* ---- room.c ---- */

lodge_status room_check(size_t bytes, const char *folder);
lodge_status room_commit(void *address, size_t bytes);

/* ---- window.c ---- */

struct window {
    void *address; /* on a page boundary, or null */
    size_t bytes;
};

/* Collective. The window is zeroed, and usable only once all ranks agree that this step worked. A
 * null `folder` is /dev/shm. Each rank closes the window in its own time, even after a failure. */
lodge_status window_open(struct window *window, size_t bytes, const char *folder, MPI_Comm team);
void window_close(struct window *window);

/* ---- holding.c: the shared groups that this process holds. ---- */

struct holding {
    struct window window;
    int64_t number; /* of the call that shared it: above 0, and the same on every rank */
    const lodge_member *root;
    struct holding *next;
};

int64_t holding_new_number(void);
void holding_record(struct holding *holding, const lodge_member *root, int64_t number);
void holding_release(void *holding);                 /* recorded or not; null is ignored */
int64_t holding_number_of(const lodge_member *root); /* 0 if it is not a shared group */
bool holding_exists(int64_t number);

/* ---- stake.c: one rank's part in a mirror's allocation. ---- */

struct stake {
    lodge_backend *device;
    lodge_member *upload;    /* the leader's, which owns the allocation */
    lodge_stream own_stream; /* the upload's, where that may outlive the caller's stream */
    void *import;            /* the other ranks' */
    struct window tally;     /* counts the ranks that still need the leader's allocation */
    bool is_counted;
    struct stake *next;
};

void stake_count_importer(struct stake *stake);
void stake_release(void *stake); /* null is ignored */
void stake_free_abandoned(void);

/* ---- fingerprint.c. Equal inputs give equal numbers in every process. ---- */

uint64_t fingerprint_bytes(const void *bytes, size_t size);
uint64_t fingerprint_schema(const lodge_schema *schema);
uint64_t fingerprint_layout(const lodge_member *sealed);

#endif
