lodge_add_program(shower SOURCES main.c on_host.c on_simulated.c on_gpu.cu
                  USES lodge::soa lodge::stack)
set(verdict "2 overflows were retried\nenergy is conserved, and the tallies equal the host's\n$")
lodge_add_example_test(shower_simulated "${verdict}" shower simulated)
lodge_add_example_test(shower "${verdict}" GPU shower gpu)
