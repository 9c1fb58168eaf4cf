// A Kalman update of five track parameters and their covariance by one measurement.
#ifndef LODGE_EXAMPLES_KALMAN_HPP
#define LODGE_EXAMPLES_KALMAN_HPP

#include <lodge/soa/eigen.hpp>

#define FIT_FIELDS(X)             \
    X(double, parameters, [5])    \
    X(double, covariance, [5][5]) \
    X(double, projection, [1][5]) \
    X(double, measured)
LODGE_RECORD(Fit, FIT_FIELDS);
LODGE_SOA(Fits, Fit, FIT_FIELDS);

using Vector = Eigen::Matrix<double, 5, 1>;
using Matrix = Eigen::Matrix<double, 5, 5>;
constexpr unsigned fit_count = 1000;
constexpr double noise = 0.25;

LODGE_NATIVE void update(Fits_native_reference after, Fits_native_const_reference before,
                         Fits_id id) {
    const Vector parameters = lodge::eigen_load(before.parameters, id);
    const Matrix covariance = lodge::eigen_load(before.covariance, id);
    const Vector projection = lodge::eigen_load(before.projection, id).transpose();

    const Vector spread = covariance * projection;
    const Vector gain = spread / (projection.dot(spread) + noise);
    const double residual = before.measured[id] - projection.dot(parameters);
    lodge::eigen_map(after.parameters, id) = parameters + gain * residual;
    lodge::eigen_map(after.covariance, id) = covariance - gain * spread.transpose();
    lodge::eigen_map(after.projection, id) = projection.transpose();
}

// The covariance is a positive diagonal plus a constant, so it is positive definite.
inline Fit fit_number(unsigned number) {
    Fit fit{};
    fit.measured = 0.01 * number;
    for (unsigned row = 0; row < 5; ++row) {
        fit.parameters[row] = row - 0.003 * number;
        fit.projection[0][row] = 1.0 / (1 + (number + row) % 7);
        for (unsigned column = 0; column < 5; ++column)
            fit.covariance[row][column] = 0.1 + (row == column ? 1 + (number + row) % 3 : 0);
    }
    return fit;
}

inline lodge_status make_fits(Fits_host_value *fits) {
    LODGE_TRY(lodge_create(Fits, fits, nullptr));
    for (unsigned number = 0; number < fit_count; ++number)
        lodge_soa_push(Fits, *fits, fit_number(number));
    return lodge_take_status(*fits);
}

// The same update in the information form, on Eigen's own matrices: the result must satisfy
// P' (1 + h h^T P / r) = P and x' = x + P' h (m - h x) / r.
inline lodge_status check_fits(Fits_host_const_reference after) {
    for (const Fits_id id : lodge_ids(after)) {
        const Fit fit = fit_number(id.index);
        const Vector parameters(fit.parameters), projection(fit.projection[0]);
        Matrix covariance;
        for (int place = 0; place < 25; ++place)
            covariance(place / 5, place % 5) = fit.covariance[place / 5][place % 5];

        const Matrix updated = lodge::eigen_map(after.covariance, id);
        const Vector gain = updated * projection / noise, spread = covariance * projection;
        const Vector expected = parameters + gain * (fit.measured - projection.dot(parameters));
        if ((updated + gain * spread.transpose() - covariance).norm() > 1e-10 ||
            (lodge::eigen_load(after.parameters, id) - expected).norm() > 1e-10 ||
            after.projection(id, 0, 3) != fit.projection[0][3])
            return lodge_fail(LODGE_ERROR_MISMATCH, "update %u differs from Eigen's", id.index);
    }
    printf("%zu updates agree with plain Eigen\n", lodge_size(after));
    return lodge_ok();
}

#endif
