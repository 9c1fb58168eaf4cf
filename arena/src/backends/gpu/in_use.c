#include "in_use.h"

#include <search.h>
#include <stdlib.h>

static int compare_addresses(const void *left, const void *right) {
    const uintptr_t left_address = (uintptr_t)((const gpu_block *)left)->memory.address,
                    right_address = (uintptr_t)((const gpu_block *)right)->memory.address;
    return (left_address > right_address) - (left_address < right_address);
}

static void forget_block(void *untyped) {
    gpu_block *block = untyped;
    vendor_watch_end(block->watch, true);
    free(block);
}

bool gpu_in_use_add(gpu_device *device, gpu_block *block) {
    pthread_mutex_lock(&device->lock);
    gpu_block **place = tsearch(block, &device->blocks_in_use, compare_addresses);
    if (place && *place != block) {
        block->lost_namesakes = (*place)->lost_namesakes + 1;
        block->is_ambiguous = true;
        forget_block(*place);
        *place = block;
    }
    pthread_mutex_unlock(&device->lock);
    return place;
}

static gpu_block *find_block(const gpu_device *device, const void *address) {
    const gpu_block wanted = {.memory.address = (void *)address};
    gpu_block **place = tfind(&wanted, &device->blocks_in_use, compare_addresses);
    return place ? *place : NULL;
}

gpu_block *gpu_in_use_find(gpu_device *device, const void *address) {
    pthread_mutex_lock(&device->lock);
    gpu_block *block = find_block(device, address);
    pthread_mutex_unlock(&device->lock);
    return block;
}

gpu_block *gpu_in_use_remove(gpu_device *device, const void *address) {
    pthread_mutex_lock(&device->lock);
    gpu_block *block = find_block(device, address);
    if (block && block->lost_namesakes) {
        --block->lost_namesakes;
        block = NULL;
    } else if (block) {
        tdelete(block, &device->blocks_in_use, compare_addresses);
    }
    pthread_mutex_unlock(&device->lock);
    return block;
}

void gpu_in_use_close(gpu_device *device) { tdestroy(device->blocks_in_use, forget_block); }
