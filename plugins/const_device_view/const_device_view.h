/** @file
 * The view plugin for const_reference x device: every read goes through `ld.global.nc`, as wide as
 * the element allows, and comes back by value. C has no device code, so it needs no policy. */
#ifndef LODGE_CONST_DEVICE_VIEW_H
#define LODGE_CONST_DEVICE_VIEW_H

#ifdef __cplusplus
#include <lodge/collection/view.hpp>

extern "C++" {
/** Gives every const device view the read-only loads of ldg. */
template <class Family> struct lodge::view_policy<Family, LODGE_DEVICE | LODGE_CONST_REFERENCE> {
    using access = ldg_access<LODGE_DEVICE>;
};
}
#endif

#endif
