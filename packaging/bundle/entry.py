"""Where the bundle starts. With no Python to call, it also stands in as an agent's process."""

import multiprocessing
import sys

from ai.coursework import host

multiprocessing.freeze_support()  # An agent's own processes start here too.
if sys.argv[1:2] == [host.FLAG]:
    from ai.coursework.host import serve

    serve.main(sys.argv[2:])
else:
    from desktop.main import main

    main()
