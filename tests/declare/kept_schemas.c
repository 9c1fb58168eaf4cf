/* A declaration's schema is made once, and is kept for exactly as long as that is safe. */
#include "support/plain.h"

#include <lodge/arena/parallel.h>

#include <dlfcn.h>

LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Raced, Reals_id);
LODGE_COLLECTION(Late, short);

static lodge_schema *schema_of(lodge_describer describer) {
    lodge_schema *schema;
    require_ok(lodge_schema_declare(&schema, describer));
    return schema;
}

static bool gives_one_schema(lodge_describer describer) {
    lodge_schema *first = schema_of(describer), *second = schema_of(describer);
    const bool is_one = first == second;
    lodge_schema_release(first);
    lodge_schema_release(second);
    return is_one;
}

static size_t wanted_size;

static lodge_field describe_fixed_reals(lodge_arena *scratch) {
    lodge_field reals = lodge_declaration(Reals)(scratch);
    reals.fixed_size = wanted_size;
    return reals;
}

static void a_users_describer_is_asked_each_time(void) {
    for (wanted_size = 1; wanted_size < 3; ++wanted_size) {
        lodge_schema *schema = schema_of(describe_fixed_reals);
        require(lodge_schema_entry(schema, 0)->field->fixed_size == wanted_size);
        lodge_schema_release(schema);
    }
}

static lodge_status create_and_free(void *context, unsigned worker) {
    (void)context, (void)worker;
    for (int round = 0; round < 100; ++round) {
        Raced_host_value raced;
        LODGE_TRY(lodge_create(Raced, &raced, NULL));
        require(lodge_untyped(raced)->entry->element->kind == LODGE_KIND_ID);
        LODGE_TRY(lodge_free(&raced));
    }
    return lodge_ok();
}

static void an_owner_outlives_its_module(const char *path, size_t item_size) {
    void *module = dlopen(path, RTLD_NOW);
    require(module != NULL);
    const void *symbol = dlsym(module, "create_items");
    lodge_status (*create_items)(lodge_member **);
    memcpy((void *)&create_items, (const void *)&symbol, sizeof symbol);
    lodge_member *root;
    require_ok(create_items(&root));
    require(dlclose(module) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD));

    require(root->entry->item_size == item_size && strcmp(root->entry->path, "Items") == 0);
    require_ok(lodge_store_seal(root));
    require_ok(lodge_store_free(root));
}

/* A destructor with a priority runs after those without, so this file has ended by then. */
__attribute__((destructor(101))) static void declarations_work_after_their_file_has_ended(void) {
    require(!gives_one_schema(lodge_declaration(Reals)));
    require(!gives_one_schema(lodge_declaration(Late)));
}

int main(int count, char **modules) {
    require(count == 3);
    a_users_describer_is_asked_each_time();
    require(gives_one_schema(lodge_declaration(Reals)));
    require_ok(lodge_run_in_parallel(8, create_and_free, NULL));
    require(gives_one_schema(lodge_declaration(Raced)));
    for (int round = 0; round < 3; ++round) {
        an_owner_outlives_its_module(modules[1], sizeof(int));
        an_owner_outlives_its_module(modules[2], sizeof(double));
    }
}
