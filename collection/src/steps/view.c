/* Filling a view, of an owner or of the caller's memory. */
#include "../store.h"

static void stop_unless_viewable(const lodge_member *member, lodge_site site) {
    if (!member)
        LODGE_STOP(site, "%s", "view taken of an owner that is empty or freed");
    if (lodge_store_is_stale(member))
        LODGE_STOP(site, "%s: view taken of a stale mirror: sync it first", member->entry->path);
    lodge_member_require_(member, STORE_ANY_OWNER, "take a view", site);
}

void *lodge_member_view(void *view, const lodge_member *member, lodge_site site) {
    if (LODGE_CHECKED)
        stop_unless_viewable(member, site);
    if (!member)
        return view;
    const lodge_entry *entries = member->store->schema->entries;
    for (const lodge_member *part = member, *end = store_end_of(member); part < end; ++part)
        if (part->entry->element)
            columns_write_view((char *)view +
                                   (part->entry->view_offset - member->entry->view_offset),
                               part, entries);
    return view;
}

lodge_status lodge_extent_adopt_(lodge_extent *view, const void *items, size_t count,
                                 size_t item_size, size_t id_size) {
    if (count > LODGE_MAX_BYTES / item_size || (id_size == sizeof(uint32_t) && count > UINT32_MAX))
        return lodge_fail(LODGE_ERROR_LIMIT, "cannot adopt %zu items: too many for the view's ids",
                          count);
    const lodge_refusal refusal = lodge_extent_over_(view, items, count, item_size);
    if (refusal != LODGE_ACCEPTED)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot adopt %p for loads of %zu bytes: %s", items,
                          LODGE_LOAD_WIDTH(item_size), lodge_refusal_text(refusal));
    return lodge_ok();
}
