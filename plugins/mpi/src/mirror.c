/* Shares a mirror. Of the ranks on one GPU, the first uploads the block and the others import it.
 */
#include "internal.h"

#include <lodge/arena/cuda.h>

#include <limits.h>
#include <stdlib.h>

/* One rank's hold on the allocation. */
struct stake {
    MPI_Comm team; /* the ranks on this GPU */
    lodge_backend *device;
    lodge_member *upload; /* the first rank's */
    void *import;         /* the others' */
};

struct mirroring {
    lodge_member *sealed;
    lodge_stream stream;
    uint64_t gpu;
    struct stake *stake;
    struct {
        lodge_cuda_ticket ticket;
        uint64_t layout;
    } offer; /* the first rank's */
};

/* CUDA wants every import closed before the allocation is freed. */
static void release_stake(void *context) {
    struct stake *stake = context;
    if (stake->import)
        lodge_cuda_drop_import(stake->import, stake->device);
    if (stake->team != MPI_COMM_NULL && !mpi_has_ended()) {
        MPI_Barrier(stake->team);
        leave_team(&stake->team);
    }
    (void)lodge_store_free(stake->upload);
    free(stake);
}

static lodge_status identify_gpu(struct mirroring *job) {
    if (!job->sealed || lodge_store_describe(job->sealed).tags != (LODGE_HOST | LODGE_SEALED))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot mirror: the owner is empty or not sealed");
    LODGE_TRY(lodge_stream_check_ready(job->stream, "mirror"));
    lodge_cuda_identity identity;
    if (lodge_is_cuda(job->stream.backend)) {
        LODGE_TRY(lodge_cuda_identify(&identity, job->stream.backend));
        job->gpu = fingerprint_bytes(identity.uuid, sizeof identity.uuid);
    }
    job->stake = malloc(sizeof *job->stake);
    if (!job->stake)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory");
    *job->stake = (struct stake){.team = MPI_COMM_NULL, .device = job->stream.backend};
    return lodge_ok();
}

/* A color has 31 bits, so a GPU takes two. Any other device is its process's alone. */
static lodge_status form_team(struct mirroring *job, MPI_Comm all) {
    MPI_Comm *team = &job->stake->team;
    const uint64_t device = lodge_is_cuda(job->stream.backend) ? job->gpu : (uint64_t)rank_in(all);
    LODGE_TRY(copy_communicator(team, all));
    LODGE_TRY(keep_node(team, 0));
    LODGE_TRY(keep_color(team, (int)(device & INT_MAX), 0));
    return keep_color(team, (int)(device >> 32 & INT_MAX), 0);
}

static lodge_status upload(struct mirroring *job) {
    struct stake *stake = job->stake;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no stake, all ranks have stopped
    if (rank_in(stake->team) != 0)
        return lodge_ok();
    LODGE_TRY(lodge_store_upload(&stake->upload, job->sealed, job->stream, true));
    job->offer.layout = fingerprint_layout(job->sealed);
    if (size_of(stake->team) == 1)
        return lodge_ok();
    return lodge_cuda_export(&job->offer.ticket, lodge_store_describe(stake->upload).block,
                             stake->device);
}

static lodge_status adopt(lodge_member **mirror, struct mirroring *job) {
    struct stake *stake = job->stake;
    LODGE_TRY(mpi_status(MPI_Bcast(&job->offer, sizeof job->offer, MPI_BYTE, 0, stake->team),
                         "send a mirror's ticket"));
    if (job->offer.layout != fingerprint_layout(job->sealed))
        return lodge_fail(LODGE_ERROR_MISMATCH,
                          "%s: it is laid out differently on another rank of this GPU",
                          job->sealed->entry->path);
    void *address = stake->upload ? lodge_store_describe(stake->upload).block : NULL;
    if (!stake->upload) {
        LODGE_TRY(lodge_cuda_import(&address, &job->offer.ticket, stake->device));
        stake->import = address;
    }
    const lodge_foreign_block block = {address, lodge_store_describe(job->sealed).block_bytes,
                                       false, release_stake, stake};
    return lodge_store_adopt_mirror(mirror, job->sealed, block, job->stream);
}

static lodge_status run_steps(lodge_member **mirror, struct mirroring *job, MPI_Comm all) {
    LODGE_TRY(lodge_mpi_agree(identify_gpu(job), all));
    LODGE_TRY(lodge_mpi_agree(form_team(job, all), all));
    LODGE_TRY(lodge_mpi_agree(upload(job), all));
    return lodge_mpi_agree(adopt(mirror, job), all);
}

lodge_status lodge_store_share_mirror(lodge_member **mirror, lodge_member *sealed,
                                      lodge_stream stream, MPI_Comm communicator) {
    MPI_Comm all;
    LODGE_TRY(copy_communicator(&all, communicator));
    struct mirroring job = {.sealed = sealed, .stream = stream};
    lodge_member *fresh = NULL;
    const lodge_status status = run_steps(&fresh, &job, all);
    if (status.code == LODGE_OK)
        *mirror = fresh;
    else if (fresh)
        (void)lodge_store_free(fresh);
    else if (job.stake)
        release_stake(job.stake);
    leave_team(&all);
    return status;
}

lodge_status lodge_owner_share_mirror_(void *owner, size_t owner_size, lodge_member *sealed,
                                       lodge_stream stream, MPI_Comm communicator) {
    lodge_member *mirror = NULL;
    return lodge_owner_finish(owner, owner_size, &mirror,
                              lodge_store_share_mirror(&mirror, sealed, stream, communicator));
}
