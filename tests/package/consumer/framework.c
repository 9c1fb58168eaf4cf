/* Knows nothing of Lodge. Twice over, it loads a module, calls its `main` and unloads it. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    for (int round = 0; round < 2; ++round) {
        void *module = dlopen(argv[1], RTLD_NOW | (round ? RTLD_GLOBAL : RTLD_LOCAL));
        if (!module) {
            puts(dlerror());
            return 1;
        }
        const void *address = dlsym(module, "main");
        int (*start)(int, char **);
        memcpy((void *)&start, (const void *)&address, sizeof start);
        if (start(argc - 1, argv + 1) != 0 || dlclose(module) != 0)
            return 1;
    }
    return 0;
}
