lodge_add_script_test(package package.py)
