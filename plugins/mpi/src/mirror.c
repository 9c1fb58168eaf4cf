/* Shares a mirror. Of the ranks on one GPU, the first uploads the block and the others import it.
 */
#include "internal.h"

#include <lodge/arena/device.h>

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

struct mirroring {
    lodge_member *sealed, *mirror;
    lodge_stream stream;
    MPI_Comm all, team; /* the team is the ranks on this GPU */
    uint64_t gpu;
    struct stake *stake;
    struct {
        lodge_ticket ticket;
        uint64_t layout;
    } offer; /* the leader's */
};

static bool is_leader(const struct mirroring *job) { return team_rank(job->team) == 0; }
static bool is_alone(const struct mirroring *job) { return team_size(job->team) == 1; }

static lodge_status check_arguments(struct mirroring *job) {
    if (!job->sealed || lodge_store_describe(job->sealed).tags != (LODGE_HOST | LODGE_SEALED))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot mirror: the owner is empty or not sealed");
    LODGE_TRY(lodge_stream_check_ready(job->stream, "mirror"));
    job->stake = calloc(1, sizeof *job->stake);
    if (!job->stake)
        return lodge_out_of_host_memory(job->sealed->entry->path);
    job->stake->device = job->stream.backend;
    return lodge_ok();
}

/* A device that cannot share its memory is its own rank's alone. */
static lodge_status identify_gpu(struct mirroring *job) {
    lodge_identity identity;
    LODGE_TRY(lodge_backend_identify(&identity, job->stream.backend));
    job->gpu = identity.can_share ? fingerprint_bytes(identity.uuid, sizeof identity.uuid)
                                  : (uint64_t)team_rank(job->all);
    return lodge_ok();
}

static lodge_status split_by_node(struct mirroring *job) {
    return team_split_by_node(&job->team, job->all, 0);
}

/* A color has 31 bits, so a GPU takes two. */
static lodge_status split_by_gpus_low_bits(struct mirroring *job) {
    return team_split(&job->team, job->team, (int)(job->gpu & INT_MAX), 0);
}

static lodge_status split_by_gpus_high_bits(struct mirroring *job) {
    return team_split(&job->team, job->team, (int)(job->gpu >> 32 & INT_MAX), 0);
}

static lodge_status open_tally(struct mirroring *job) {
    return is_alone(job) ? lodge_ok()
                         : window_open(&job->stake->tally, sizeof(atomic_int), NULL, job->team);
}

static lodge_status upload_or_enrol(struct mirroring *job) {
    struct stake *stake = job->stake;
    if (!is_leader(job)) {
        stake_count_importer(stake);
        return lodge_ok();
    }
    job->offer.layout = fingerprint_layout(job->sealed);
    if (is_alone(job))
        return lodge_store_upload(&stake->upload, job->sealed, job->stream, true);
    LODGE_TRY(lodge_stream_create(&stake->own_stream, stake->device));
    lodge_stream stream = job->stream; /* with the caller's choice of threads and progress */
    stream.handle = stake->own_stream.handle;
    LODGE_TRY(lodge_store_upload(&stake->upload, job->sealed, stream, true));
    return lodge_memory_export(&job->offer.ticket, lodge_store_describe(stake->upload).block,
                               stake->device);
}

static lodge_status adopt_allocation(struct mirroring *job) {
    struct stake *stake = job->stake;
    LODGE_TRY(team_status(MPI_Bcast(&job->offer, sizeof job->offer, MPI_BYTE, 0, job->team),
                          "send a mirror's ticket"));
    if (job->offer.layout != fingerprint_layout(job->sealed))
        return lodge_fail(LODGE_ERROR_MISMATCH,
                          "%s: it is laid out differently on another rank of this GPU",
                          job->sealed->entry->path);
    void *address = stake->upload ? lodge_store_describe(stake->upload).block : NULL;
    if (!stake->upload) {
        LODGE_TRY(lodge_memory_import(&address, &job->offer.ticket, stake->device));
        stake->import = address;
    }
    const lodge_foreign_block block = {address, lodge_store_describe(job->sealed).block_bytes,
                                       false, stake_release, stake};
    return lodge_store_adopt_mirror(&job->mirror, job->sealed, block, job->stream);
}

static lodge_status run_steps(struct mirroring *job, MPI_Comm communicator) {
    static lodge_status (*const steps[])(struct mirroring *) = {
        check_arguments,         identify_gpu, split_by_node,   split_by_gpus_low_bits,
        split_by_gpus_high_bits, open_tally,   upload_or_enrol, adopt_allocation};
    LODGE_TRY(lodge_mpi_agree(team_copy(&job->all, communicator), communicator));
    for (size_t step = 0; step < sizeof steps / sizeof *steps; ++step)
        LODGE_TRY(lodge_mpi_agree(steps[step](job), job->all));
    return lodge_ok();
}

lodge_status lodge_store_share_mirror(lodge_member **mirror, lodge_member *sealed,
                                      lodge_stream stream, MPI_Comm communicator) {
    struct mirroring job = {
        .sealed = sealed, .stream = stream, .all = MPI_COMM_NULL, .team = MPI_COMM_NULL};
    const lodge_status status = run_steps(&job, communicator);
    if (status.code == LODGE_OK)
        *mirror = job.mirror;
    else if (job.mirror)
        (void)lodge_store_free(job.mirror);
    else
        stake_release(job.stake);
    team_leave(&job.team);
    team_leave(&job.all);
    return status;
}

lodge_status lodge_owner_share_mirror_(void *owner, size_t owner_size, lodge_member *sealed,
                                       lodge_stream stream, MPI_Comm communicator) {
    lodge_member *mirror = NULL;
    return lodge_owner_finish(owner, owner_size, &mirror,
                              lodge_store_share_mirror(&mirror, sealed, stream, communicator));
}
