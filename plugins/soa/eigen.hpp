/// @file
/// One item of a matrix or vector column as an Eigen matrix, on the host and in kernels. The
/// program supplies Eigen, and under nvcc the flag that Eigen needs: `--expt-relaxed-constexpr`.
///
///     lodge::eigen_map(tracks.covariance, id) = gain * lodge::eigen_load(seeds.covariance, id);
#ifndef LODGE_SOA_EIGEN_HPP
#define LODGE_SOA_EIGEN_HPP

extern "C++" {
#include "soa.h"

#include <Eigen/Core>

namespace lodge {

/// The fixed-size Eigen matrix that holds one item of a column.
template <class Column>
using eigen_matrix =
    Eigen::Matrix<std::remove_const_t<typename Column::element_type>,
                  static_cast<int>(Column::rows), static_cast<int>(Column::columns)>;

namespace detail {

template <class Column>
static LODGE_HOST_DEVICE inline auto map_item(const Column &matrix, size_t index) {
    static_assert(std::is_reference_v<typename Column::reference>,
                  "a map would read a const device view with plain loads: use eigen_load");
    using Matrix = std::conditional_t<std::is_const_v<typename Column::element_type>,
                                      const eigen_matrix<Column>, eigen_matrix<Column>>;
    using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    const auto stride = static_cast<Eigen::Index>(matrix.stride());
    return Eigen::Map<Matrix, Eigen::Unaligned, Stride>(
        matrix.plane(0, 0).data() + index, Stride(stride * Eigen::Index{Column::rows}, stride));
}

template <class Column>
static LODGE_HOST_DEVICE inline auto load_item(const Column &matrix, size_t index) {
    eigen_matrix<Column> item;
    for (size_t column = 0; column < Column::columns; ++column)
        for (size_t row = 0; row < Column::rows; ++row)
            item(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column)) =
                Column::access::load(matrix.plane(row, column).data() + index);
    return item;
}

} // namespace detail

// nvcc judges a call by the callee's own annotation, so there is one overload for each space.
// Asking for the item's address brings a collection's checks.
#define LODGE_EIGEN_READER_(name, implementation, space, annotation)                       \
    template <class Column, std::enable_if_t<Column::access::spaces == (space), int> = 0>  \
    static annotation auto name(const Column &matrix, located<typename Column::id> item) { \
        (void)matrix.plane(0, 0).all().address_({item.value.index, item.site});            \
        return detail::implementation(matrix, item.value.index);                           \
    }

/// Gives one item as a strided `Eigen::Map`, writable if the view is. It borrows the item, and is
/// valid as long as the view. A const device view has none: use `eigen_load`.
LODGE_EIGEN_READER_(eigen_map, map_item, LODGE_HOST, )
/// The same in a kernel.
LODGE_EIGEN_READER_(eigen_map, map_item, LODGE_DEVICE, LODGE_DEVICE_ONLY)

/// Gives a copy of one item, as an `eigen_matrix`. A const device view is read with read-only
/// loads.
LODGE_EIGEN_READER_(eigen_load, load_item, LODGE_HOST, )
/// The same in a kernel.
LODGE_EIGEN_READER_(eigen_load, load_item, LODGE_DEVICE, LODGE_DEVICE_ONLY)

#undef LODGE_EIGEN_READER_

} // namespace lodge
}

#endif
