/* A module with a collection of its own, for kept_schemas.c to load and unload. */
#include <lodge/lodge.h>

LODGE_COLLECTION(Items, ELEMENT);

lodge_status create_items(lodge_member **root) {
    Items_host_value items;
    LODGE_TRY(lodge_create(Items, &items, NULL));
    *root = lodge_untyped(items);
    return lodge_ok();
}
