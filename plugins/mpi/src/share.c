/* Shares a group. The root writes its image into its node's window, the first rank of every other
 * node receives it into its own, and each rank opens it there under its own declaration. */
#include "internal.h"

#include <stdlib.h>

enum {
    MESSAGE_BYTES = 1 << 30 /* MPI counts in ints */
};

struct sharing {
    lodge_schema *schema;
    lodge_member *source;
    int root;
    lodge_mpi_options options;
    MPI_Comm all, node, leaders; /* the root comes first in the last two */
    struct {
        uint64_t bytes, declaration;
    } offer;         /* the root's */
    MPI_Win *window; /* on the heap, for the owner to release */
    char *image;
};

static bool is_root(const struct sharing *job) { return rank_in(job->all) == job->root; }
static bool is_leader(const struct sharing *job) { return job->leaders != MPI_COMM_NULL; }

static void release_window(void *context) {
    MPI_Win *window = context;
    if (window && *window != MPI_WIN_NULL && !mpi_has_ended())
        MPI_Win_free(window);
    free(window);
}

static lodge_status check_arguments(const struct sharing *job) {
    int highest = job->root;
    LODGE_TRY(mpi_status(MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_INT, MPI_MAX, job->all),
                         "compare roots"));
    if (job->root < 0 || job->root >= size_of(job->all))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the root is %d, but there are %d ranks", job->root,
                          size_of(job->all));
    if (job->root != highest)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "its root is %d, but another rank's is %d",
                          job->root, highest);
    if (job->options.domain < 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "its domain is negative");
    if (is_root(job) && !job->source)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the root has no group to share");
    return lodge_ok();
}

static lodge_status form_teams(struct sharing *job) {
    const int key = !is_root(job);
    LODGE_TRY(copy_communicator(&job->node, job->all));
    LODGE_TRY(keep_node(&job->node, key));
    LODGE_TRY(keep_color(&job->node, job->options.domain, key));
    LODGE_TRY(copy_communicator(&job->leaders, job->all));
    return keep_color(&job->leaders, rank_in(job->node) == 0 ? 0 : MPI_UNDEFINED, key);
}

static lodge_status make_offer(struct sharing *job) {
    if (!is_root(job))
        return lodge_ok();
    size_t bytes;
    LODGE_TRY(lodge_image_measure(&bytes, job->source));
    job->offer.bytes = bytes;
    job->offer.declaration = fingerprint_schema(lodge_store_describe(job->source).schema);
    return lodge_ok();
}

static lodge_status consider_offer(struct sharing *job) {
    LODGE_TRY(mpi_status(MPI_Bcast(&job->offer, sizeof job->offer, MPI_BYTE, job->root, job->all),
                         "send the group's size"));
    job->window = malloc(sizeof(MPI_Win));
    if (!job->window)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory");
    *job->window = MPI_WIN_NULL;
    return check_room(job->offer.bytes, is_leader(job), job->options.window_folder);
}

/* Every process maps the window on a page boundary, so all round up to the same byte. */
static lodge_status open_window(struct sharing *job) {
    MPI_Aint bytes = is_leader(job) ? (MPI_Aint)job->offer.bytes + LODGE_BLOCK_ALIGNMENT : 0;
    MPI_Win window;
    char *base;
    int unit;
    LODGE_TRY(
        mpi_status(MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, job->node, &base, &window),
                   "allocate a shared window"));
    *job->window = window;
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    LODGE_TRY(mpi_status(MPI_Win_shared_query(window, 0, &bytes, &unit, &base), "find the window"));
    job->image = base + (0 - (uintptr_t)base) % LODGE_BLOCK_ALIGNMENT;
    return is_leader(job) ? commit_pages(job->image, job->offer.bytes) : lodge_ok();
}

static lodge_status write_image(struct sharing *job) {
    return is_root(job) ? lodge_image_write(job->image, job->offer.bytes, job->source, NULL)
                        : lodge_ok();
}

static lodge_status spread_image(struct sharing *job) {
    lodge_status status = lodge_ok();
    for (size_t sent = 0; is_leader(job) && sent < job->offer.bytes; sent += MESSAGE_BYTES) {
        const size_t left = job->offer.bytes - sent;
        const int result =
            MPI_Bcast(job->image + sent, left < MESSAGE_BYTES ? (int)left : MESSAGE_BYTES, MPI_BYTE,
                      0, job->leaders);
        lodge_keep_first_failure(&status, mpi_status(result, "send the group between nodes"));
    }
    lodge_keep_first_failure(&status,
                             mpi_status(MPI_Win_fence(0, *job->window), "fill the window"));
    return status;
}

/* The payload is verified once where it has crossed a network, and by any rank that declares it
 * differently from the root, since that one may know ids that the root did not check. */
static lodge_status adopt_image(lodge_member **shared, const struct sharing *job) {
    const lodge_image_options options = {
        .trusts_payload =
            (is_root(job) || !is_leader(job)) &&
            (!job->schema || fingerprint_schema(job->schema) == job->offer.declaration)};
    const lodge_foreign_block image = {job->image, job->offer.bytes, false, release_window,
                                       job->window};
    return lodge_image_adopt(shared, job->schema, image, &options);
}

static lodge_status run_steps(lodge_member **shared, struct sharing *job, lodge_status so_far) {
    static lodge_status (*const steps[])(struct sharing *) = {
        form_teams, make_offer, consider_offer, open_window, write_image, spread_image};
    lodge_keep_first_failure(&so_far, check_arguments(job));
    LODGE_TRY(lodge_mpi_agree(so_far, job->all));
    for (size_t step = 0; step < sizeof steps / sizeof *steps; ++step)
        LODGE_TRY(lodge_mpi_agree(steps[step](job), job->all));
    return lodge_mpi_agree(adopt_image(shared, job), job->all);
}

/* A rank that has already failed, `so_far`, still takes part, to tell the others. */
static lodge_status share(lodge_member **shared, struct sharing job, MPI_Comm communicator,
                          const lodge_mpi_options *options, lodge_status so_far) {
    job.options = options ? *options : (lodge_mpi_options){0};
    job.node = job.leaders = MPI_COMM_NULL;
    LODGE_TRY(copy_communicator(&job.all, communicator));
    lodge_member *fresh = NULL;
    const lodge_status status = run_steps(&fresh, &job, so_far);
    if (status.code == LODGE_OK)
        *shared = fresh;
    else if (fresh)
        (void)lodge_store_free(fresh);
    else
        release_window(job.window);
    leave_team(&job.leaders);
    leave_team(&job.node);
    leave_team(&job.all);
    return status;
}

lodge_status lodge_store_share(lodge_member **shared, lodge_schema *schema, lodge_member *source,
                               int root, MPI_Comm communicator, const lodge_mpi_options *options) {
    return share(shared, (struct sharing){.schema = schema, .source = source, .root = root},
                 communicator, options, lodge_ok());
}

lodge_status lodge_owner_share_(void *owner, size_t owner_size, lodge_describer declaration,
                                int root, MPI_Comm communicator, const lodge_mpi_options *options) {
    LODGE_TRY(check_communicator(communicator));
    struct sharing job = {.root = root};
    if (rank_in(communicator) == root)
        memcpy(&job.source, owner, sizeof(void *)); /* an owner starts with its root member */
    lodge_status status = lodge_schema_declare(&job.schema, declaration);
    if (job.source && job.source != lodge_store_describe(job.source).root)
        status = lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot share one member of a group",
                            job.source->entry->path);
    lodge_member *shared = NULL;
    status = share(&shared, job, communicator, options, status);
    lodge_schema_release(job.schema);
    if (job.source && status.code != LODGE_OK)
        return status;
    (void)lodge_store_free(job.source);
    return lodge_owner_finish(owner, owner_size, &shared, status);
}
