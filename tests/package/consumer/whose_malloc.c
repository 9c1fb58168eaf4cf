/* Allocates from Lodge's default arena, then prints the library that provides `malloc`. */
#define _GNU_SOURCE 1
#include <lodge/lodge.h>

#include <dlfcn.h>

int main(void) {
    lodge_arena arena = lodge_arena_create(NULL);
    const bool has_allocated = lodge_arena_new(&arena, double, 1000) != NULL;
    lodge_arena_destroy(&arena);
    free(strdup("allocated inside libc, and freed outside it"));

    Dl_info provider;
    return !has_allocated || !dladdr(dlsym(RTLD_DEFAULT, "malloc"), &provider) ||
           puts(provider.dli_fname) < 0;
}
