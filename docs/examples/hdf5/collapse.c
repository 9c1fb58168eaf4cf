/* Opens the image that convert.py wrote, and averages each nuclide's cross section over energy. The
 * kernel runs on the simulated device, so that C and a machine without a GPU are enough. */
#include <lodge/image/image.h>
#include <lodge/lodge.h>

#define POINT_FIELDS(X) X(double, energy) X(double, total)
LODGE_RECORD(Point, POINT_FIELDS);
LODGE_COLLECTION(Points, Point);

#define NUCLIDE_FIELDS(X) X(char, name, [8]) X(double, mass) X(Points_range, points)
LODGE_RECORD(Nuclide, NUCLIDE_FIELDS);
LODGE_COLLECTION(Nuclides, Nuclide);

#define LIBRARY(X) X(Nuclides, nuclides) X(Points, points)
LODGE_GROUP(Library, LIBRARY);

LODGE_KEYED_COLLECTION(Averages, double, Nuclides);

typedef struct job {
    Library_device_const_reference library;
    Averages_device_reference averages;
} job;

/* The trapezoidal rule. */
static void collapse(const void *arguments, size_t thread) {
    const job *work = arguments;
    const Nuclides_id id = lodge_id(Nuclides, thread);
    const Points_range points = lodge_at(work->library.nuclides, id).points;
    double area = 0, width = 0;
    for (size_t step = 1; step < points.count; ++step) {
        const Point low = lodge_at(work->library.points, lodge_id_in(points, step - 1));
        const Point high = lodge_at(work->library.points, lodge_id_in(points, step));
        area += (high.energy - low.energy) * (low.total + high.total) / 2;
        width += high.energy - low.energy;
    }
    lodge_at(work->averages, id) = width > 0 ? area / width : 0;
}

typedef struct owners {
    Library_sealed library;
    Library_mirror mirror;
    Averages_device_value averages;
    Averages_host_value results;
} owners;

static lodge_status run(owners *own, const char *path, lodge_stream stream) {
    LODGE_TRY(lodge_open(Library, &own->library, path, NULL));
    LODGE_TRY(lodge_mirror(&own->mirror, own->library, stream));
    const size_t count = lodge_size(own->library.nuclides);
    LODGE_TRY(lodge_create_state(Averages, &own->averages, stream, count));

    const job work = {lodge_view(own->mirror), lodge_reference(own->averages)};
    LODGE_TRY(lodge_simulated_launch(stream, collapse, count, &work, sizeof work));
    LODGE_TRY(lodge_download(&own->results, own->averages, NULL));
    lodge_for_each_id (id, lodge_ids(own->results))
        printf("%.8s %.17g\n", lodge_at(own->library.nuclides, id).name,
               lodge_at(own->results, id));
    return lodge_ok();
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: collapse nuclides.lodge\n", stderr);
        return 2;
    }
    owners own = {0};
    lodge_backend *device = NULL;
    lodge_status status = lodge_simulated_open(&device, NULL);
    if (status.code == LODGE_OK)
        status = run(&own, argv[1], lodge_default_stream(device));
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&own.results);
    lodge_free(&own.averages);
    lodge_free(&own.mirror);
    lodge_free(&own.library);
    lodge_backend_close(device);
    return status.code == LODGE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
