/* From a collection's schema to a tensor: walk down the element to one number, adding an axis for
 * each array on the way. */
#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>

#include <lodge/arena/device.h>
#include <lodge/collection/schema.h>

#include <limits.h>

enum {
    /* An array's for each level of nesting, and for the planes; then the items and the bytes. */
    MAX_AXES = LODGE_MAX_RANK * (LODGE_MAX_DEPTH + 2) + 2
};

/* One allocation holds a tensor and all that it points to. */
struct loan {
    union {
        DLManagedTensorVersioned versioned;
        DLManagedTensor legacy;
    };
    DLTensor tensor;
    int64_t shape[MAX_AXES], strides[MAX_AXES]; /* strides are in bytes until the number is known */
    lodge_dlpack_options options;
};

static void add_axis(struct loan *loan, size_t length, size_t stride_bytes) {
    loan->shape[loan->tensor.ndim] = (int64_t)length;
    loan->strides[loan->tensor.ndim++] = (int64_t)stride_bytes;
}

static void add_array(struct loan *loan, const lodge_field *array, size_t row_bytes,
                      size_t column_bytes) {
    size_t lengths[LODGE_MAX_RANK];
    const size_t rank = lodge_field_shape(lengths, array);
    for (size_t axis = 0, columns_under = array->columns; axis < rank; ++axis) {
        columns_under /= axis ? lengths[axis] : 1;
        add_axis(loan, lengths[axis], axis ? columns_under * column_bytes : row_bytes);
    }
}

static void enter_field(struct loan *loan, const lodge_field *field) {
    loan->tensor.data = (char *)loan->tensor.data + field->offset;
    add_array(loan, field, field->columns * field->size, field->size);
}

static bool is_array_wrapper(const lodge_field *field) {
    return field->kind == LODGE_KIND_RECORD && field->field_count == 1 && field->label[0] &&
           strcmp(field->fields->name, "values") == 0;
}

/* A quantity stands for its number, and a LODGE_ARRAY for its values, even if it has only one. */
static const lodge_field *unwrap(struct loan *loan, const lodge_field *field) {
    for (; field->kind == LODGE_KIND_QUANTITY || is_array_wrapper(field); field = field->fields) {
        size_t lengths[LODGE_MAX_RANK];
        if (is_array_wrapper(field) && lodge_field_shape(lengths, field->fields) == 0)
            add_axis(loan, 1, field->fields->size);
        enter_field(loan, field->fields);
    }
    return field;
}

/* A range is a leaf of the schema, but has two fields in C. */
#define RANGE_HALF(field_name, position, width)                                                    \
    {                                                                                              \
        .name = (field_name), .kind = LODGE_KIND_UNSIGNED, .offset = (size_t)(position) * (width), \
        .size = (width), .rows = 1, .columns = 1                                                   \
    }
static const lodge_field narrow_range[] = {RANGE_HALF("first", 0, 4), RANGE_HALF("count", 1, 4)};
static const lodge_field wide_range[] = {RANGE_HALF("first", 0, 8), RANGE_HALF("count", 1, 8)};

/* The field named by the first `length` bytes of `name`, or null. */
static const lodge_field *find_field(const lodge_field *record, const char *name, size_t length) {
    const bool is_range = record->kind == LODGE_KIND_RANGE;
    const lodge_field *fields = !is_range           ? record->fields
                                : record->size == 8 ? narrow_range
                                                    : wide_range;
    for (size_t index = 0; index < (is_range ? 2 : record->field_count); ++index)
        if (strlen(fields[index].name) == length && memcmp(fields[index].name, name, length) == 0)
            return &fields[index];
    return NULL;
}

/* DLPack has no records: one is a row of bytes, as is an opaque type. */
static void choose_number(struct loan *loan, const lodge_field *field) {
    const lodge_meaning meaning = lodge_field_details(field)->meaning;
    size_t size = field->size;
    if (meaning == LODGE_MEANS_BFLOAT16 || meaning == LODGE_MEANS_COMPLEX) {
        const DLDataTypeCode code = meaning == LODGE_MEANS_COMPLEX ? kDLComplex : kDLBfloat;
        loan->tensor.dtype = (DLDataType){(uint8_t)code, (uint8_t)(size * CHAR_BIT), 1};
        return;
    }
    const bool is_character = meaning == LODGE_MEANS_CHAR || meaning == LODGE_MEANS_TEXT;
    if (field->kind == LODGE_KIND_RANGE) {
        size /= 2;
        add_axis(loan, 2, size);
    } else if (field->kind == LODGE_KIND_RECORD || field->kind == LODGE_KIND_OPAQUE) {
        size = 1;
        add_axis(loan, field->size, size);
    }
    const DLDataTypeCode code = field->kind == LODGE_KIND_BOOL                      ? kDLBool
                                : field->kind == LODGE_KIND_SIGNED && !is_character ? kDLInt
                                : field->kind == LODGE_KIND_FLOAT                   ? kDLFloat
                                                                                    : kDLUInt;
    loan->tensor.dtype = (DLDataType){(uint8_t)code, (uint8_t)(size * CHAR_BIT), 1};
}

static lodge_status describe_element(struct loan *loan, const lodge_field *element) {
    add_array(loan, element, element->columns * element->size, element->size);
    const lodge_field *field = unwrap(loan, element);
    for (const char *name = loan->options.field; name;) {
        const size_t length = strcspn(name, ".");
        field = find_field(field, name, length);
        if (!field)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "its element has no field \"%s\"",
                              loan->options.field);
        enter_field(loan, field);
        field = unwrap(loan, field);
        name = name[length] ? name + length + 1 : NULL;
    }
    choose_number(loan, field);
    return lodge_ok();
}

static lodge_status count_strides_in_numbers(struct loan *loan) {
    const int64_t size = loan->tensor.dtype.bits / CHAR_BIT;
    uintptr_t remainder = (uintptr_t)loan->tensor.data % (uintptr_t)size;
    for (int axis = 0; axis < loan->tensor.ndim; ++axis) {
        remainder |= (uintptr_t)(loan->strides[axis] % size);
        loan->strides[axis] /= size;
    }
    return remainder ? lodge_fail(LODGE_ERROR_ARGUMENT, "a packed record's field is not aligned")
                     : lodge_ok();
}

/* Pinned memory is called plain host memory, which every consumer takes. */
static lodge_status describe_device(DLDevice *device, lodge_store_facts owner) {
    *device = (DLDevice){kDLCPU, 0};
    if (owner.tags & LODGE_HOST)
        return lodge_ok();
    lodge_identity identity;
    LODGE_TRY(lodge_backend_identify(&identity, owner.stream.backend));
    *device = (DLDevice){identity.runtime == LODGE_RUNTIME_CUDA  ? kDLCUDA
                         : identity.runtime == LODGE_RUNTIME_HIP ? kDLROCM
                                                                 : kDLExtDev,
                         identity.ordinal};
    return lodge_ok();
}

static lodge_status describe(struct loan *loan, const lodge_member *collection) {
    const lodge_entry *entry = collection->entry;
    if (!entry->is_collection)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "only a collection can be a tensor");
    if (lodge_store_is_stale(collection))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the mirror is stale: sync it first");
    loan->tensor =
        (DLTensor){.data = collection->extent.data, .shape = loan->shape, .strides = loan->strides};
    LODGE_TRY(describe_device(&loan->tensor.device, lodge_store_describe(collection)));
    const size_t plane_bytes = collection->stride * entry->item_size;
    add_axis(loan, collection->extent.size, entry->item_size);
    add_array(loan, entry->field, plane_bytes, entry->field->rows * plane_bytes);
    LODGE_TRY(describe_element(loan, entry->element));
    if (collection->extent.size == 0)
        loan->tensor.data = NULL; /* as the specification asks */
    return count_strides_in_numbers(loan);
}

/* Null on failure. */
static struct loan *start_loan(lodge_status *status, const lodge_member *collection,
                               const lodge_dlpack_options *options) {
    *status = lodge_member_check(collection, LODGE_HOST | LODGE_DEVICE | LODGE_VALUE | LODGE_SEALED,
                                 "export");
    if (status->code != LODGE_OK)
        return NULL;
    struct loan *loan = calloc(1, sizeof *loan);
    if (loan && options)
        loan->options = *options;
    *status =
        lodge_blame(collection->entry->path,
                    loan ? describe(loan, collection) : lodge_out_of_host_memory("cannot export"));
    if (status->code == LODGE_OK)
        return loan;
    free(loan);
    return NULL;
}

static void end_loan(struct loan *loan) {
    if (loan->options.release)
        loan->options.release(loan->options.context);
    free(loan);
}

static void delete_versioned(DLManagedTensorVersioned *tensor) { end_loan(tensor->manager_ctx); }
static void delete_legacy(DLManagedTensor *tensor) { end_loan(tensor->manager_ctx); }

lodge_status lodge_dlpack_export(DLManagedTensorVersioned **tensor, const lodge_member *collection,
                                 const lodge_dlpack_options *options) {
    lodge_status status;
    struct loan *loan = start_loan(&status, collection, options);
    *tensor = loan ? &loan->versioned : NULL;
    if (!loan)
        return status;
    const bool is_sealed = lodge_store_describe(collection).tags & LODGE_SEALED;
    loan->versioned =
        (DLManagedTensorVersioned){.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                                   .manager_ctx = loan,
                                   .deleter = delete_versioned,
                                   .flags = is_sealed ? DLPACK_FLAG_BITMASK_READ_ONLY : 0,
                                   .dl_tensor = loan->tensor};
    return status;
}

lodge_status lodge_dlpack_export_legacy(DLManagedTensor **tensor, const lodge_member *collection,
                                        const lodge_dlpack_options *options) {
    lodge_status status;
    struct loan *loan = start_loan(&status, collection, options);
    *tensor = loan ? &loan->legacy : NULL;
    if (loan)
        loan->legacy = (DLManagedTensor){
            .dl_tensor = loan->tensor, .manager_ctx = loan, .deleter = delete_legacy};
    return status;
}
