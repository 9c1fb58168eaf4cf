/* Allocates from Lodge's default arena. Then prints that arena's backend, and the library that
 * provides each name among its arguments. */
#define _GNU_SOURCE 1
#include <lodge/lodge.h>

#include <dlfcn.h>

int main(int argc, char **argv) {
    lodge_arena arena = lodge_arena_create(NULL);
    const bool has_allocated = lodge_arena_new(&arena, double, 1000) != NULL;
    lodge_arena_destroy(&arena);
    free(strdup("allocated inside libc, and freed outside it"));

    puts(lodge_backend_describe(lodge_host_backend())->name);
    for (int index = 1; index < argc; ++index) {
        Dl_info provider;
        const bool is_defined = dladdr(dlsym(RTLD_DEFAULT, argv[index]), &provider);
        puts(is_defined ? strrchr(provider.dli_fname, '/') + 1 : "none");
    }
    return !has_allocated;
}
