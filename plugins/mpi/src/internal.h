/* What the MPI plugin's source files share. One rule keeps ranks from hanging: a step that can fail
 * on some ranks only is followed by `lodge_mpi_agree` before the next collective call. */
#ifndef LODGE_MPI_INTERNAL_H
#define LODGE_MPI_INTERNAL_H

#include <lodge/mpi/mpi.h>

/* team.c */
lodge_status mpi_status(int result, const char *action);
lodge_status check_communicator(MPI_Comm communicator);
lodge_status copy_communicator(MPI_Comm *copy, MPI_Comm communicator); /* errors then return */
lodge_status keep_node(MPI_Comm *team, int key);
lodge_status keep_color(MPI_Comm *team, int color, int key);
void leave_team(MPI_Comm *team);
int rank_in(MPI_Comm team);
int size_of(MPI_Comm team);
bool mpi_has_ended(void);

/* room.c */
lodge_status check_room(size_t bytes, bool is_leader, const char *window_folder);
lodge_status commit_pages(void *address, size_t bytes);

/* fingerprint.c. Equal inputs give equal numbers in every process. */
uint64_t fingerprint_bytes(const void *bytes, size_t size);
uint64_t fingerprint_schema(const lodge_schema *schema);
uint64_t fingerprint_layout(const lodge_member *sealed);

#endif
