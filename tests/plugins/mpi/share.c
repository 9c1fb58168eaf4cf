#include "ranks.h"
#include "reactor_mpi/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    COUNT = 1000,
    MEBIBYTE = 1 << 20
};

LODGE_KEY64(Octets);
LODGE_KEYED_COLLECTION(Octets, unsigned char, Octets);

static void every_rank_reads_what_any_root_built(void) {
    for (int root = 0; root < rank_count; root += 3) {
        Tables_sealed tables = tables_on(root, COUNT);
        expect_ok(lodge_mpi_share(Tables, &tables, root, MPI_COMM_WORLD, NULL));
        expect_tables(tables, COUNT);
        lodge_free(&tables);
    }
}

static void an_empty_group_and_a_lone_rank_work(void) {
    Tables_sealed empty = tables_on(0, 0), own = tables_on(rank, 5);
    expect_ok(lodge_mpi_share(Tables, &empty, 0, MPI_COMM_WORLD, NULL));
    expect_ok(lodge_mpi_share(Tables, &own, 0, MPI_COMM_SELF, NULL));
    expect_tables(empty, 0);
    expect_tables(own, 5);
    lodge_free(&own);
    lodge_free(&empty);
}

/* Domains stand in for nodes. The root is not the first rank of its own. */
static void each_node_gets_one_copy_of_its_own(void) {
    Tables_sealed tables = tables_on(3, COUNT);
    const lodge_mpi_options options = {.domain = rank % 2};
    expect_ok(lodge_mpi_share(Tables, &tables, 3, MPI_COMM_WORLD, &options));
    expect_tables(tables, COUNT);

    volatile double *first = (double *)lodge_data(lodge_view(tables.reals));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        *first = -1;
    MPI_Barrier(MPI_COMM_WORLD);
    expect((*first == -1) == (rank % 2 == 0));
    lodge_free(&tables);
}

static void a_shared_group_refuses_edits_but_reopens_as_a_copy(void) {
    Tables_sealed tables = tables_on(0, COUNT);
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    Reals_host_span span;
    expect_failure(LODGE_ERROR_ARGUMENT, "shared",
                   lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
    Tables_host_value own;
    expect_ok(lodge_reopen(&own, &tables));
    expect_ok(lodge_seal(&tables, &own));
    expect_tables(tables, COUNT);
    lodge_free(&tables);
}

LODGE_KEYED_COLLECTION(Singles, float, Reals);
#define OLDER(X) X(Singles, reals)
LODGE_GROUP(Older, OLDER);

static void one_different_declaration_fails_every_rank_and_the_root_keeps_its_group(void) {
    Tables_sealed tables = tables_on(0, COUNT);
    Older_sealed older;
    expect_failure(LODGE_ERROR_MISMATCH, "rank 2: image: reals: it is float64 in the image",
                   rank == 2 ? lodge_mpi_share(Older, &older, 0, MPI_COMM_WORLD, NULL)
                             : lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    if (rank == 0)
        expect_tables(tables, COUNT);
    else
        expect(!lodge_untyped(tables));
    lodge_free(&tables);
}

LODGE_KEYED_COLLECTION(Numbers, uint32_t, Reals);
LODGE_KEYED_COLLECTION(Links, Reals_id, Reals);

static void ids_that_only_one_rank_declares_are_checked(void) {
    Numbers_host_value building;
    Numbers_sealed numbers;
    Links_sealed links;
    expect_ok(lodge_create(Numbers, &building, NULL));
    lodge_push(building, 7U);
    expect_ok(lodge_seal(&numbers, &building));
    Numbers_sealed own = numbers;
    expect_failure(LODGE_ERROR_CONTENTS, "rank 1: image: Links[0]: id 7 exceeds",
                   rank == 1 ? lodge_mpi_share(Links, &links, 0, MPI_COMM_WORLD, NULL)
                             : lodge_mpi_share(Numbers, &numbers, 0, MPI_COMM_WORLD, NULL));
    lodge_free(&own);
}

static void bad_arguments_on_one_rank_fail_every_rank(void) {
    Tables_sealed tables = {0};
    expect_failure(LODGE_ERROR_ARGUMENT, "rank 1: the root has no group",
                   lodge_mpi_share(Tables, &tables, 1, MPI_COMM_WORLD, NULL));
    tables = tables_on(0, 3);
    expect_failure(LODGE_ERROR_ARGUMENT, "its root is 0, but another rank's is 1",
                   lodge_mpi_share(Tables, &tables, rank == 3, MPI_COMM_WORLD, NULL));
    expect_failure(LODGE_ERROR_ARGUMENT, "rank 3: the root is -1",
                   lodge_mpi_share(Tables, &tables, -(rank == 3), MPI_COMM_WORLD, NULL));
    const lodge_mpi_options negative = {.domain = -(rank == 2)};
    expect_failure(LODGE_ERROR_ARGUMENT, "rank 2: its domain",
                   lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, &negative));
    expect_failure(LODGE_ERROR_ARGUMENT, "cannot share one member",
                   lodge_mpi_share(Reals, &tables.reals, 0, MPI_COMM_WORLD, NULL));
    expect_failure(LODGE_ERROR_ARGUMENT, "null",
                   lodge_mpi_share(Tables, &tables, 0, MPI_COMM_NULL, NULL));
    lodge_free(&tables);
}

/* On rank 0, a collection of zeros that take no memory until they are written. */
typedef struct sparse {
    unsigned char *bytes;
    size_t room;
    lodge_member *root;
} sparse;

static sparse make_sparse(size_t size) {
    sparse made = {.room = size + 4096};
    if (rank != 0)
        return made;
    made.bytes = mmap(NULL, made.room, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    expect(made.bytes != MAP_FAILED);
    lodge_schema *schema;
    expect_ok(lodge_schema_declare(&schema, lodge_declaration(Octets)));
    const lodge_foreign_block block = {.address = made.bytes, .bytes = made.room};
    expect_ok(lodge_store_adopt(&made.root, schema, &(lodge_placement){0, size}, block, false));
    lodge_schema_release(schema);
    return made;
}

static void free_sparse(sparse made) {
    expect_ok(lodge_store_free(made.root));
    if (made.bytes)
        munmap(made.bytes, made.room);
}

static lodge_status share_sparse(lodge_member **shared, sparse source, int domain) {
    return lodge_store_share(shared, NULL, source.root, 0, MPI_COMM_WORLD,
                             &(lodge_mpi_options){.domain = domain});
}

static void a_group_larger_than_the_node_fails_every_rank(void) {
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    const sparse source = make_sparse(memory);
    lodge_member *shared = NULL;
    expect_failure(LODGE_ERROR_OUT_OF_MEMORY, "rank 0: a shared window needs",
                   share_sparse(&shared, source, 0));
    expect(!shared);
    free_sparse(source);
}

static void one_rank_short_of_memory_fails_every_rank(void) {
    const sparse source = make_sparse((size_t)256 * MEBIBYTE);
    struct rlimit old;
    expect(getrlimit(RLIMIT_AS, &old) == 0);
    const size_t limit = read_kilobytes("/proc/self/status", "VmSize:") + (size_t)64 * MEBIBYTE;
    if (rank == 2)
        expect(setrlimit(RLIMIT_AS, &(struct rlimit){limit, old.rlim_max}) == 0);
    lodge_member *shared;
    expect_failure(LODGE_ERROR_OUT_OF_MEMORY, "rank 2: no address space",
                   share_sparse(&shared, source, 0));
    expect(setrlimit(RLIMIT_AS, &old) == 0);
    free_sparse(source);
}

static void four_ranks_hold_the_memory_of_one(void) {
    const size_t size = (size_t)32 * MEBIBYTE;
    const sparse source = make_sparse(size);
    const long before = (long)proportional_memory();
    lodge_member *shared;
    expect_ok(share_sparse(&shared, source, 0));
    const unsigned char *bytes = shared->extent.data;
    for (size_t index = 0; index < size; index += 1024)
        expect(bytes[index] == 0);
    MPI_Barrier(MPI_COMM_WORLD);
    const long growth = sum_over_ranks((long)proportional_memory() - before);
    expect((double)growth > 0.9 * (double)size && (double)growth < 1.2 * (double)size);
    expect_ok(lodge_store_free(shared));
    free_sparse(source);
}

static void a_block_above_2_gib_crosses_between_nodes(void) {
    const size_t size = ((size_t)1 << 31) + 1, step = 100000007;
    const sparse source = make_sparse(size);
    for (size_t back = 0; source.bytes && back < size; back += step)
        source.bytes[size - 1 - back] = (unsigned char)(1 + back / step);
    lodge_member *shared;
    const lodge_status status = share_sparse(&shared, source, rank);
    free_sparse(source);
    if (status.code == LODGE_ERROR_OUT_OF_MEMORY) {
        skipped += puts(status.message) >= 0;
        return;
    }
    expect_ok(status);
    expect(shared->extent.size == size);
    for (size_t back = 0; back < size; back += step)
        expect(((unsigned char *)shared->extent.data)[size - 1 - back] == 1 + back / step);
    expect_ok(lodge_store_free(shared));
}

int main(int argc, char **argv) {
    Tables_sealed late = {0};
    expect_failure(LODGE_ERROR_UNAVAILABLE, "MPI_Init",
                   lodge_mpi_share(Tables, &late, 0, MPI_COMM_WORLD, NULL));
    start_ranks();
    if (argc > 1 && strcmp(argv[1], "large") == 0) {
        RUN(a_block_above_2_gib_crosses_between_nodes);
        return finish_ranks();
    }
    expect(rank_count == 4);
    RUN(every_rank_reads_what_any_root_built);
    RUN(an_empty_group_and_a_lone_rank_work);
    RUN(each_node_gets_one_copy_of_its_own);
    RUN(a_shared_group_refuses_edits_but_reopens_as_a_copy);
    RUN(one_different_declaration_fails_every_rank_and_the_root_keeps_its_group);
    RUN(ids_that_only_one_rank_declares_are_checked);
    RUN(bad_arguments_on_one_rank_fail_every_rank);
    RUN(a_group_larger_than_the_node_fails_every_rank);
    RUN(one_rank_short_of_memory_fails_every_rank);
    RUN(four_ranks_hold_the_memory_of_one);
    return finish_ranks();
}
