/* Makes a declaration's schema once, and hands out references to it.
 *
 * A describer that a user wrote may give another tree each time, so only those that Lodge's macros
 * generate are remembered: they enlist when they first run. The table here links records that lie
 * in the program's own static memory, so it allocates nothing. Each source file takes its records
 * out again as it is unloaded; an owner that lives on has its own reference to the schema. */
#include "declared.h"
#include "schema_internal.h"

#include <pthread.h>

enum {
    BUCKET_BITS = 7,
    STACK_SCRATCH_BYTES = 16 << 10 /* the tree of some 100 collections */
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static lodge_declared_ *buckets[1 << BUCKET_BITS];

static void lock_table(void) { pthread_mutex_lock(&table_lock); }
static void unlock_table(void) { pthread_mutex_unlock(&table_lock); }

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void hold_table_across_forks(void) {
    pthread_atfork(lock_table, unlock_table, unlock_table);
}

/* The link that points to the describer's record, or else the null one that ends its bucket. */
static lodge_declared_ **link_to(lodge_describer describer) {
    lodge_declared_ **link = &buckets[(uintptr_t)describer * HASH_MULTIPLIER >> (64 - BUCKET_BITS)];
    while (*link && (*link)->describer != describer)
        link = &(*link)->next_in_bucket;
    return link;
}

void declared_enlist(lodge_declared_ *declared, lodge_describer describer, lodge_unit_ *unit) {
    lock_table();
    /* A destructor may run after its unit's, and then nothing would take the record out. */
    if (!declared->describer && !unit->has_ended) {
        *declared = (lodge_declared_){.describer = describer, .next_in_unit = unit->first};
        unit->first = *link_to(describer) = declared;
    }
    unlock_table();
}

void lodge_unit_end_(lodge_unit_ *unit) {
    lock_table();
    for (lodge_declared_ *declared = unit->first; declared; declared = declared->next_in_unit) {
        *link_to(declared->describer) = declared->next_in_bucket;
        lodge_schema_release(declared->schema);
    }
    *unit = (lodge_unit_){.has_ended = true};
    unlock_table();
}

/* Gives whether the describer has enlisted. If it has a schema, `*schema` is a reference to it. */
static bool look_up(lodge_schema **schema, lodge_describer describer) {
    lock_table();
    const lodge_declared_ *declared = *link_to(describer);
    *schema = declared && declared->schema ? lodge_schema_retain(declared->schema) : NULL;
    unlock_table();
    return declared != NULL;
}

/* Of threads that race to make the first schema, one's is kept. The others' last as they would. */
static void remember(lodge_schema *schema, lodge_describer describer) {
    lock_table();
    lodge_declared_ *declared = *link_to(describer);
    if (declared && !declared->schema)
        declared->schema = lodge_schema_retain(schema);
    unlock_table();
}

static lodge_status describe_in(lodge_arena *scratch, lodge_schema **schema,
                                lodge_describer describer) {
    const lodge_field root = describer(scratch);
    if (scratch->status.code != LODGE_OK)
        return lodge_blame(name_of_root(&root), scratch->status);
    const bool is_kept = look_up(schema, describer);
    if (*schema)
        return lodge_ok();
    LODGE_TRY(schema_make(schema, &root, is_kept));
    remember(*schema, describer);
    return lodge_ok();
}

/* Most trees fit on the stack, whose pages a program has touched already. An arena bumps its cursor
 * until that meets its limit, and only then asks for a chunk. */
__attribute__((noinline)) static lodge_status describe_anew(lodge_schema **schema,
                                                            lodge_describer describer) {
    char first_bytes[STACK_SCRATCH_BYTES];
    lodge_arena scratch = lodge_arena_create(NULL);
    scratch.cursor_ = (uintptr_t)first_bytes;
    scratch.limit_ = scratch.cursor_ + sizeof first_bytes;
    const lodge_status status = describe_in(&scratch, schema, describer);
    lodge_arena_destroy(&scratch);
    return status;
}

lodge_status lodge_schema_declare(lodge_schema **schema, lodge_describer declaration) {
    look_up(schema, declaration);
    return *schema ? lodge_ok() : describe_anew(schema, declaration);
}
