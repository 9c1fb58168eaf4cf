/* Two GPUs for a machine with none. The last two functions take the place of the library's, and
 * open a backend of shared host memory whose ticket is its name. Work is done at once, so streams
 * need do nothing. */
#include <lodge/arena/device.h>
#include <lodge/lodge.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LEAD = 4096 /* bytes before each allocation, for its record */
};

struct record {
    size_t bytes;
    int file, imports;
};

static struct {
    int ordinal;
    bool can_share;
} gpu;

const char *failing_operation = "";

static lodge_status attempt(const char *operation) {
    return strcmp(operation, failing_operation) == 0
               ? lodge_fail(LODGE_ERROR_SYSTEM, "cannot %s", operation)
               : lodge_ok();
}

static struct record *record_of(void *address) { return (void *)((char *)address - LEAD); }

static void *map(int file, size_t bytes) {
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (start == MAP_FAILED)
        abort();
    return start + LEAD;
}

static lodge_status allocate(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    LODGE_TRY(attempt("allocate"));
    const struct record record = {LEAD + memory->bytes, memfd_create("gpu", MFD_CLOEXEC), 0};
    if (ftruncate(record.file, (off_t)record.bytes) != 0)
        abort();
    memory->address = map(record.file, record.bytes);
    *record_of(memory->address) = record;
    return lodge_ok();
}

static void release(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)stream;
    const struct record record = *record_of(memory.address);
    if (record.imports != 0)
        LODGE_STOP(LODGE_HERE, "%s", "freed while another process has it open");
    munmap(record_of(memory.address), record.bytes);
    close(record.file);
}

static lodge_status copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    (void)context, (void)stream, memcpy(to, from, bytes);
    return lodge_ok();
}

static lodge_status fill(void *context, void *to, unsigned char value, size_t bytes, void *stream) {
    (void)context, (void)stream, memset(to, value, bytes);
    return lodge_ok();
}

static lodge_status create(void *context, void **handle) {
    return *handle = context, attempt("create");
}
static lodge_status record(void *context, void **event, void *stream) {
    return (void)stream, create(context, event);
}
static bool is_done(void *context, void *handle) { return context == handle; }
static void forget(void *context, void *handle) { (void)context, (void)handle; }
static lodge_status await(void *context, void *handle) {
    return forget(context, handle), lodge_ok();
}
static lodge_status order(void *context, void *event, void *stream) {
    return (void)event, await(context, stream);
}

static const lodge_backend_operations operations = {.allocate = allocate,
                                                    .release = release,
                                                    .copy = copy,
                                                    .fill = fill,
                                                    .create_stream = create,
                                                    .destroy_stream = forget,
                                                    .wait_for_stream = await,
                                                    .record_event = record,
                                                    .wait_for_event = await,
                                                    .order_after_event = order,
                                                    .event_is_done = is_done,
                                                    .release_event = forget};

static lodge_status identify(void *context, lodge_identity *identity) {
    (void)context;
    identity->uuid[15] = (unsigned char)gpu.ordinal;
    return attempt("identify");
}

static lodge_status export_memory(void *context, lodge_ticket *ticket, void *address) {
    (void)context;
    if (!gpu.can_share)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "not opened with LODGE_SHAREABLE_MIRRORS");
    (void)snprintf((char *)ticket->bytes, sizeof ticket->bytes, "/proc/%d/fd/%d", getpid(),
                   record_of(address)->file);
    return lodge_ok();
}

static lodge_status import_memory(void *context, void **address, const lodge_ticket *ticket) {
    (void)context;
    LODGE_TRY(attempt("import"));
    struct stat facts;
    const int file = open((const char *)ticket->bytes, O_RDWR | O_CLOEXEC);
    if (fstat(file, &facts) != 0)
        abort();
    *address = map(file, (size_t)facts.st_size);
    close(file);
    ++record_of(*address)->imports;
    return lodge_ok();
}

/* Slow, so that an exporter that did not wait for it would be caught. */
static void drop_import(void *context, void *address) {
    (void)context;
    usleep(20000);
    --record_of(address)->imports;
    munmap(record_of(address), record_of(address)->bytes);
}

int lodge_cuda_device_count(void) { return 2; }

lodge_status lodge_cuda_open(lodge_backend **device, int ordinal,
                             const lodge_cuda_options *options) {
    const lodge_backend_extensions extensions = {.size = sizeof extensions,
                                                 .identify = identify,
                                                 .export_memory = export_memory,
                                                 .import_memory = import_memory,
                                                 .drop_import = drop_import};
    gpu.ordinal = ordinal;
    gpu.can_share = options->mirrors == LODGE_SHAREABLE_MIRRORS;
    LODGE_TRY(lodge_backend_open(device, (lodge_backend_definition){"stand-in", &operations, &gpu,
                                                                    LODGE_DEVICE_MEMORY, NULL}));
    return lodge_backend_extend(*device, &extensions);
}
