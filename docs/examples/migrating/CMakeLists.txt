lodge_add_program(migrating SOURCES main.cpp USES lodge::lookup)
# Below the grid, a quarter of the way from 4 to 2, halfway from 9 to 3, and above the grid.
lodge_add_example_test(migrating "^before: 4 3.5 6 1\nported: 4 3.5 6 1\nafter: 4 3.5 6 1\n$" migrating)
