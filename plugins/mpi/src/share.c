/* Shares a group. The root writes its image into its node's window, the first rank of every other
 * node receives it into its own, and each rank opens it there under its own declaration. */
#include "internal.h"

#include <stdlib.h>

enum {
    MESSAGE_BYTES = 1 << 30 /* MPI counts in ints */
};

struct sharing {
    lodge_schema *schema;
    lodge_member *source, *shared;
    lodge_member *replaced; /* what this rank's owner holds now, to be freed on success */
    lodge_status so_far;    /* a rank that has already failed takes part, to tell the others */
    int root;
    lodge_mpi_options options;
    MPI_Comm all, node, leaders; /* the root comes first in the last two */
    struct {
        int64_t root, replaced_number;
    } highest; /* among all ranks */
    struct {
        uint64_t bytes, declaration;
        int64_t number;
    } offer; /* the root's */
    struct holding *holding;
};

static bool is_root(const struct sharing *job) { return team_rank(job->all) == job->root; }
static bool is_leader(const struct sharing *job) { return job->leaders != MPI_COMM_NULL; }

static lodge_status compare_arguments(struct sharing *job) {
    job->highest.root = job->root;
    job->highest.replaced_number = holding_number_of(job->replaced);
    return team_status(
        MPI_Allreduce(MPI_IN_PLACE, &job->highest, 2, MPI_INT64_T, MPI_MAX, job->all),
        "compare roots");
}

/* A program may move each shared group out of the owner that it passes, and pass that owner again.
 * Only the root then writes over it, and the other ranks' still name a group that is in use. So a
 * shared group counts as replaced only if every rank that still holds it passes it. */
static lodge_status spare_a_moved_group(struct sharing *job) {
    const int64_t own = holding_number_of(job->replaced), number = job->highest.replaced_number;
    int is_kept = own != number && holding_exists(number);
    LODGE_TRY(team_status(MPI_Allreduce(MPI_IN_PLACE, &is_kept, 1, MPI_INT, MPI_LOR, job->all),
                          "compare groups"));
    if (own != 0 && (own != number || is_kept) && !is_root(job))
        job->replaced = NULL;
    return lodge_ok();
}

static lodge_status check_arguments(struct sharing *job) {
    LODGE_TRY(job->so_far);
    if (job->root < 0 || job->root >= team_size(job->all))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the root is %d, but there are %d ranks", job->root,
                          team_size(job->all));
    if (job->root != job->highest.root)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "its root is %d, but another rank's is %d",
                          job->root, (int)job->highest.root);
    if (job->options.domain < 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "its domain is negative");
    if (is_root(job) && !job->source)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the root has no group to share");
    job->holding = calloc(1, sizeof *job->holding);
    return job->holding ? lodge_ok() : lodge_out_of_host_memory("a shared group");
}

static lodge_status split_by_node(struct sharing *job) {
    return team_split_by_node(&job->node, job->all, !is_root(job));
}

static lodge_status split_by_domain(struct sharing *job) {
    return team_split(&job->node, job->node, job->options.domain, 0);
}

static lodge_status gather_leaders(struct sharing *job) {
    const int color = team_rank(job->node) == 0 ? 0 : MPI_UNDEFINED;
    return team_split(&job->leaders, job->all, color, !is_root(job));
}

static lodge_status make_offer(struct sharing *job) {
    if (!is_root(job))
        return lodge_ok();
    size_t bytes;
    LODGE_TRY(lodge_image_measure(&bytes, job->source));
    job->offer.bytes = bytes;
    job->offer.declaration = fingerprint_schema(lodge_store_describe(job->source).schema);
    job->offer.number = holding_new_number();
    return lodge_ok();
}

static lodge_status send_offer(struct sharing *job) {
    return team_status(MPI_Bcast(&job->offer, sizeof job->offer, MPI_BYTE, job->root, job->all),
                       "send the group's size");
}

static lodge_status open_window(struct sharing *job) {
    return window_open(&job->holding->window, job->offer.bytes, job->options.window_folder,
                       job->node);
}

static lodge_status write_image(struct sharing *job) {
    const struct window window = job->holding->window;
    return is_root(job) ? lodge_image_write(window.address, window.bytes, job->source, NULL)
                        : lodge_ok();
}

static lodge_status spread_image(struct sharing *job) {
    const struct window window = job->holding->window;
    lodge_status status = lodge_ok();
    for (size_t sent = 0; is_leader(job) && sent < window.bytes; sent += MESSAGE_BYTES) {
        const size_t left = window.bytes - sent;
        const int count = left < MESSAGE_BYTES ? (int)left : MESSAGE_BYTES;
        const int result =
            MPI_Bcast((char *)window.address + sent, count, MPI_BYTE, 0, job->leaders);
        lodge_keep_first_failure(&status, team_status(result, "send the group between nodes"));
    }
    return status;
}

/* The payload is verified once where it has crossed a network, and by any rank that declares it
 * differently from the root, since that one may know ids that the root did not check. */
static lodge_status adopt_image(struct sharing *job) {
    const lodge_image_options options = {
        .trusts_payload =
            (is_root(job) || !is_leader(job)) &&
            (!job->schema || fingerprint_schema(job->schema) == job->offer.declaration)};
    const struct window window = job->holding->window;
    const lodge_foreign_block image = {window.address, window.bytes, false, holding_release,
                                       job->holding};
    LODGE_TRY(lodge_image_adopt(&job->shared, job->schema, image, &options));
    holding_record(job->holding, job->shared, job->offer.number);
    return lodge_ok();
}

static lodge_status run_steps(struct sharing *job, MPI_Comm communicator) {
    static lodge_status (*const steps[])(struct sharing *) = {
        compare_arguments, spare_a_moved_group, check_arguments, split_by_node,
        split_by_domain,   gather_leaders,      make_offer,      send_offer,
        open_window,       write_image,         spread_image,    adopt_image};
    LODGE_TRY(lodge_mpi_agree(team_copy(&job->all, communicator), communicator));
    for (size_t step = 0; step < sizeof steps / sizeof *steps; ++step)
        LODGE_TRY(lodge_mpi_agree(steps[step](job), job->all));
    return lodge_ok();
}

/* Sets `job->shared`, or else keeps nothing. */
static lodge_status share(struct sharing *job, MPI_Comm communicator,
                          const lodge_mpi_options *options) {
    job->options = options ? *options : (lodge_mpi_options){0};
    job->all = job->node = job->leaders = MPI_COMM_NULL;
    const lodge_status status = run_steps(job, communicator);
    if (status.code != LODGE_OK && job->shared)
        (void)lodge_store_free(job->shared);
    else if (status.code != LODGE_OK)
        holding_release(job->holding);
    team_leave(&job->leaders);
    team_leave(&job->node);
    team_leave(&job->all);
    return status;
}

lodge_status lodge_store_share(lodge_member **shared, lodge_schema *schema, lodge_member *source,
                               int root, MPI_Comm communicator, const lodge_mpi_options *options) {
    struct sharing job = {.schema = schema, .source = source, .root = root, .so_far = lodge_ok()};
    LODGE_TRY(share(&job, communicator, options));
    *shared = job.shared;
    return lodge_ok();
}

/* An owner starts with its root member. */
static lodge_member *root_member_of(const void *owner) {
    lodge_member *root;
    memcpy((void *)&root, owner, sizeof(void *));
    return root;
}

/* Only the root has to initialise its owner. So another rank's is believed only if all of it is
 * what a live group of this declaration would have there. */
static lodge_status find_held_group(struct sharing *job, const void *owner, size_t owner_size) {
    lodge_member *root = root_member_of(owner);
    if (!lodge_store_is_sealed_root_(root) ||
        fingerprint_schema(lodge_store_describe(root).schema) != fingerprint_schema(job->schema))
        return lodge_ok();
    void *genuine = malloc(owner_size);
    job->replaced = root;
    if (!genuine)
        return lodge_out_of_host_memory(root->entry->path);
    lodge_store_bind(genuine, root);
    if (memcmp(genuine, owner, owner_size) != 0)
        job->replaced = NULL;
    free(genuine);
    return lodge_ok();
}

static lodge_status read_owner(struct sharing *job, const void *owner, size_t owner_size,
                               lodge_describer declaration, bool is_source) {
    if (is_source)
        job->replaced = job->source = root_member_of(owner);
    LODGE_TRY(lodge_schema_declare(&job->schema, declaration));
    if (job->source && job->source != lodge_store_describe(job->source).root)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot share one member of a group",
                          job->source->entry->path);
    return is_source ? lodge_ok() : find_held_group(job, owner, owner_size);
}

lodge_status lodge_owner_share_(void *owner, size_t owner_size, lodge_describer declaration,
                                int root, MPI_Comm communicator, const lodge_mpi_options *options) {
    LODGE_TRY(team_check_communicator(communicator));
    struct sharing job = {.root = root};
    job.so_far = read_owner(&job, owner, owner_size, declaration, team_rank(communicator) == root);
    const lodge_status status = share(&job, communicator, options);
    lodge_schema_release(job.schema);
    if (job.replaced && status.code != LODGE_OK)
        return status;
    (void)lodge_store_free(job.replaced);
    return lodge_owner_finish(owner, owner_size, &job.shared, status);
}
