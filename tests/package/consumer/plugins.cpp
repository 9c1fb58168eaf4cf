// Linked to every plugin. A header that needs another package shows that its target brings it.
#include <lodge/lodge.h>

#if __has_include(<lodge/mpi/mpi.h>)
#include <lodge/mpi/mpi.h>
static bool mpi_has_started() {
    int has_started = 0;
    return MPI_Initialized(&has_started) != MPI_SUCCESS || has_started != 0;
}
#else
static bool mpi_has_started() { return false; }
#endif

int main() { return mpi_has_started() || puts(lodge_version()) < 0; }
