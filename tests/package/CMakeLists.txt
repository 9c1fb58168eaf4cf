lodge_add_script_test(package package.py)
lodge_add_script_test(package_in_a_process process.py)
lodge_add_script_test(package_in_projects projects.py)
lodge_add_script_test(circles circles.py)
