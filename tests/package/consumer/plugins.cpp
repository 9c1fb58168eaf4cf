// Linked to every plugin. A header that needs another package shows that its target brings it.
#include <lodge/lodge.h>

#if __has_include(<lodge/mpi/mpi.h>)
#include <lodge/mpi/mpi.h>
#endif

int main() { return puts(lodge_version()) < 0; }
