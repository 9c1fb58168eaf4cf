/** @file
 * One copy of a sealed group for each node of an MPI job, and one mirror for each GPU.
 *
 *     Tables_sealed tables = {0};
 *     LODGE_TRY(lodge_mpi_agree(rank == 0 ? build(&tables) : lodge_ok(), MPI_COMM_WORLD));
 *     LODGE_TRY(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
 *     LODGE_TRY(lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
 *
 * Both are collective, block, and give every rank the same lodge_status: that of the lowest rank
 * that failed. Freeing or reopening what they make is not collective: each rank does it in its own
 * time, even after MPI_Finalize. */
#ifndef LODGE_MPI_MPI_H
#define LODGE_MPI_MPI_H

#include <lodge/collection/transfer.h>
#include <lodge/image/image.h>

#include <mpi.h>

/** Gives every rank the group that rank `root` has in `*sealed`, in memory that its node shares.
 * Any other rank passes a zeroed owner, or a group of its own. On success each rank's earlier group
 * is freed, which invalidates its views; on failure it is as it was. A root that has no group to
 * give passes a zeroed owner, and all fail. The group cannot be edited. `options` points to a
 * lodge_mpi_options, or is null. */
#define lodge_mpi_share(Name, sealed, root, communicator, options)                                \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(sealed), *(Name##_sealed *)0),           \
                                      "lodge_mpi_share takes a " #Name "_sealed"),                \
                       lodge_owner_share_(LODGE_OWNER_AT_(sealed), lodge_declaration(Name), root, \
                                          communicator, options))

/** Mirrors a group that is the same on every rank. Ranks on one GPU, which they open with
 * LODGE_SHAREABLE_MIRRORS, get one allocation between them. It cannot be synced. The caller
 * frees the mirror. The rank that holds the allocation then waits up to 2 s for the others to free
 * theirs, and otherwise leaves the allocation to a later call of this header's. */
#define lodge_mpi_mirror(mirror, sealed, stream, communicator)                                   \
    LODGE_GIVES_STATUS(LODGE_MIRRORS_(*(mirror), sealed),                                        \
                       lodge_owner_share_mirror_(LODGE_OWNER_AT_(mirror), lodge_untyped(sealed), \
                                                 stream, communicator))

LODGE_BEGIN_C

/** Where `lodge_mpi_share` puts its copies. Zeroed options give one for each node. */
typedef struct lodge_mpi_options {
    /** Ranks of a node share a copy only if they give the same number, 0 or more: their socket's,
     * say, for a copy near each. */
    int domain;
    /** The memory-backed folder for the node's copy; null is /dev/shm. */
    const char *window_folder;
} lodge_mpi_options;

/** Collective: gives every rank the status of the lowest rank that failed, with that rank's number,
 * so that all stop together after a step that only some take. */
LODGE_API lodge_status lodge_mpi_agree(lodge_status status, MPI_Comm communicator);

/* ---- For tables known only at run time. Each new owner is the caller's to free. ---- */

/** `lodge_mpi_share` for an untyped group. `source` is read on `root` only, and stays the caller's.
 * A null `schema` is the source's. */
LODGE_API lodge_status lodge_store_share(lodge_member **shared, lodge_schema *schema,
                                         lodge_member *source, int root, MPI_Comm communicator,
                                         const lodge_mpi_options *options);

/** `lodge_mpi_mirror` for an untyped group. */
LODGE_API lodge_status lodge_store_share_mirror(lodge_member **mirror, lodge_member *sealed,
                                                lodge_stream stream, MPI_Comm communicator);

LODGE_API lodge_status lodge_owner_share_(void *owner, size_t owner_size,
                                          lodge_describer declaration, int root,
                                          MPI_Comm communicator, const lodge_mpi_options *options);
LODGE_API lodge_status lodge_owner_share_mirror_(void *owner, size_t owner_size,
                                                 lodge_member *sealed, lodge_stream stream,
                                                 MPI_Comm communicator);

LODGE_END_C

#endif
