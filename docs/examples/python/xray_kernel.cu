// A kernel over the tables of xray_tables.py. It declares none of them: xray.h is what
// `lodge header xray.lodge --name Xray` prints, and so is `mirror.header("Xray")`.
#include "xray.h"

// For each element: its photoabsorption at `energy`, interpolated in logarithms, and the name of
// the most tightly bound shell that such a photon can ionise.
extern "C" __global__ void absorb(Xray_device_const_reference xray, double energy,
                                  double *absorption, char (*shells)[4]) {
    const auto element = xray.elements.data()[threadIdx.x];
    const auto *energies = xray.elements_energies[element.energies].data();
    const auto *values = xray.elements_absorption[element.absorption].data();
    unsigned above = 1;
    while (above + 1 < element.energies.count && energies[above].value < energy)
        ++above;
    const double low = energies[above - 1].value, high = energies[above].value;
    const double ratio = values[above].value / values[above - 1].value;
    absorption[threadIdx.x] =
        values[above - 1].value * pow(ratio, log(energy / low) / log(high / low));

    double deepest = 0;
    for (const auto edge : xray.elements_edges[element.edges]) {
        if (edge.energy.value > energy || edge.energy.value <= deepest)
            continue;
        deepest = edge.energy.value;
        char *letter = shells[threadIdx.x];
        for (const char each : xray.elements_edges_shell_text[edge.shell])
            *letter++ = each;
        *letter = '\0';
    }
}
