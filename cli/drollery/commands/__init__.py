"""One module for each subcommand, listed in `drollery.main.COMMAND_MODULES`.

`register_command` declares the arguments, and `run` returns the exit status. `drollery --help`
imports every module, so slow imports (stubs, NumPy, database drivers) belong inside functions.
"""
