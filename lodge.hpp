/// @file
/// All of lodge.h, with owners that free themselves and calls that throw. It needs C++17.
///
///     auto building = lodge::create<Tables_host_value>();
///     const Reals_range fractions = lodge::append(building->reals, numbers);
///     const auto tables = lodge::seal(std::move(building));
///     const lodge::stream stream(lodge::device::cuda());
///     const auto mirror = lodge::mirror(tables, stream);
///     kernel<<<blocks, threads, 0, stream.native()>>>(lodge::view(mirror));
#ifndef LODGE_LODGE_HPP
#define LODGE_LODGE_HPP

#include <lodge/lodge.h>

#include <lodge/collection/build.hpp>
#include <lodge/collection/checks.hpp>
#include <lodge/collection/device.hpp>
#include <lodge/collection/owner.hpp>
#include <lodge/collection/text.hpp>
#include <lodge/collection/transfer.hpp>

#endif
