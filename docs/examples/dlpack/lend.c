/* Gives a collection away as a DLPack tensor, whose deleter frees it. */
#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>
#include <lodge/lodge.h>

LODGE_COLLECTION(Energies, double);

static void free_owner(void *root) { (void)lodge_store_free(root); }

/* On success the tensor owns `energies`. */
static lodge_status give_away(DLManagedTensorVersioned **tensor, Energies_host_value energies) {
    const lodge_dlpack_options options = {.release = free_owner,
                                          .context = lodge_untyped(energies)};
    return lodge_dlpack_export(tensor, lodge_untyped(energies), &options);
}

static lodge_status produce(DLManagedTensorVersioned **tensor) {
    const double levels[] = {0.5, 1.5, 4.0};
    Energies_host_value energies;
    LODGE_TRY(lodge_create(Energies, &energies, NULL));
    lodge_append(energies, levels, 3);
    lodge_status status = lodge_take_status(energies);
    if (status.code == LODGE_OK)
        status = give_away(tensor, energies);
    if (status.code != LODGE_OK)
        lodge_free(&energies);
    return status;
}

/* Stands for another library, which knows only DLPack. */
static double consume(DLManagedTensorVersioned *managed) {
    const DLTensor tensor = managed->dl_tensor;
    double sum = 0;
    for (int64_t index = 0; index < tensor.shape[0]; ++index)
        sum += ((const double *)tensor.data)[index * tensor.strides[0]];
    managed->deleter(managed);
    return sum;
}

int main(void) {
    DLManagedTensorVersioned *tensor = NULL;
    const lodge_status status = produce(&tensor);
    if (!tensor) {
        (void)fprintf(stderr, "%s\n", status.message);
        return EXIT_FAILURE;
    }
    return consume(tensor) == 6.0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
