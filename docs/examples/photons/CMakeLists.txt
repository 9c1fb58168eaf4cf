lodge_add_program(photons SOURCES main.c on_gpu.cu USES lodge::lookup)
# Beer and Lambert's law, integrated over the spectrum and the slab by SciPy, gives 0.1670 and 0.2776.
set(expected "^water: 0.16[6-8] of the photons get through below 50 keV, and 0.27[6-9] above\n$")
lodge_add_example_test(photons "${expected}" photons)
if(LODGE_WITH_CUDA)
  lodge_add_example_test(photons_gpu "${expected}" GPU photons water gpu)
endif()
